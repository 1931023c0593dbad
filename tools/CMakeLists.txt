add_executable(weftc weftc/arguments.c weftc/bundle.c weftc/facts.c weftc/files.c weftc/main.c)
target_link_libraries(weftc PRIVATE weft-compiler weft-insides Threads::Threads)
