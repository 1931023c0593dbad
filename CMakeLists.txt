cmake_minimum_required(VERSION 3.25)

# The builtins need Clang 22 anyway, so it is the default for the rest too.
if(NOT DEFINED CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    set(CMAKE_C_COMPILER clang-22)
    set(CMAKE_CXX_COMPILER clang++-22)
endif()
project(Weft VERSION 0.1.0 DESCRIPTION "An OpenCL driver for CPUs" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address or thread")

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow)
add_link_options(-fuse-ld=lld)
if(WEFT_SANITIZE)
    add_compile_options(-fsanitize=${WEFT_SANITIZE} -g -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(WEFT_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where Clang and LLVM 22 are installed")

enable_testing()
add_subdirectory(src/builtins)
add_subdirectory(src/compiler)
add_subdirectory(src)
add_subdirectory(tools)
add_subdirectory(examples)
add_subdirectory(bench)
add_subdirectory(tests)

# With OCL_ICD_VENDORS naming this folder, any ICD loader finds the built driver and no other.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/weft.icd CONTENT "${PROJECT_BINARY_DIR}/libweft.so\n")
