set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(mandelbrot mandelbrot.c)
target_link_libraries(mandelbrot PRIVATE OpenCL)

add_executable(quicksort quicksort.c)
target_link_libraries(quicksort PRIVATE OpenCL)
add_test(NAME examples/quicksort COMMAND quicksort)
set_tests_properties(examples/quicksort PROPERTIES ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors;WEFT_CACHE_MB=0")

add_executable(embedded embedded.c)
target_link_libraries(embedded PRIVATE weft)

pkg_check_modules(MPI QUIET IMPORTED_TARGET ompi-c)
if(MPI_FOUND)
    add_executable(heat_mpi heat_mpi.c)
    target_link_libraries(heat_mpi PRIVATE OpenCL PkgConfig::MPI)
endif()
