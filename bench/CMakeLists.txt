# Each suites/NAME.c is a program that `bench/compare NAME` times. NAME-direct is the same without the loader.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(bench_support OBJECT ${support_sources})
target_include_directories(bench_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(bench_support PUBLIC Threads::Threads m)

file(GLOB suites CONFIGURE_DEPENDS suites/*.c)
foreach(source ${suites})
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench-${name} ${source})
    target_link_libraries(bench-${name} PRIVATE bench_support OpenCL)
    add_executable(bench-${name}-direct EXCLUDE_FROM_ALL ${source})
    target_link_libraries(bench-${name}-direct PRIVATE bench_support weft)
    set_target_properties(bench-${name}-direct PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
