# find_package(Weft) gives the targets Weft::weft (libweft.so) and Weft::static (libweft.a).
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/WeftTargets.cmake)
