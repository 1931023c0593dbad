add_executable(weftc weftc/arguments.c weftc/facts.c weftc/main.c)
target_link_libraries(weftc PRIVATE weft-compiler Threads::Threads)
