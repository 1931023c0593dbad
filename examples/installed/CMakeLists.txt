# A project of its own, which links the embedded example to an installed Weft:
#   cmake -S examples/installed -B /tmp/embedded -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/embedded
cmake_minimum_required(VERSION 3.18)
project(Embedded C)
find_package(Weft 0.1 REQUIRED)

add_executable(embedded ../embedded.c)
target_link_libraries(embedded PRIVATE Weft::weft)

add_executable(embedded-static ../embedded.c)
target_link_libraries(embedded-static PRIVATE Weft::static)
