set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(mandelbrot mandelbrot.c)
target_link_libraries(mandelbrot PRIVATE OpenCL)
