set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(mandelbrot mandelbrot.c)
target_link_libraries(mandelbrot PRIVATE OpenCL)

add_executable(quicksort quicksort.c)
target_link_libraries(quicksort PRIVATE OpenCL)
add_test(NAME examples/quicksort COMMAND quicksort)
set_tests_properties(examples/quicksort PROPERTIES ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors;WEFT_CACHE_MB=0")

add_executable(embedded embedded.c)
target_link_libraries(embedded PRIVATE weft)
