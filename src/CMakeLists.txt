# The driver: libweft.so, which is both the ICD and a library to link to, and libweft.a.
find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
set(WEFT_HWLOC libhwloc.so.15 CACHE STRING "The name by which the driver opens hwloc")
set(WEFT_SLEEF libsleef.so.3 CACHE STRING "The name by which the driver opens SLEEF")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.c runtime/*.c devices/*.c util/*.c)
add_library(weft-objects OBJECT ${sources} compiler/targets.c)
target_include_directories(weft-objects PUBLIC . ${PROJECT_SOURCE_DIR}/include PRIVATE ${HWLOC_INCLUDE_DIR})
target_compile_definitions(weft-objects PRIVATE
    WEFT_VERSION="${PROJECT_VERSION}"
    [[CL_API_ENTRY=__attribute__((visibility("default"),disable_tail_calls))]])

set_source_files_properties(devices/cpu/topology.c PROPERTIES COMPILE_DEFINITIONS WEFT_HWLOC="${WEFT_HWLOC}")
set_source_files_properties(devices/cpu/code.c PROPERTIES COMPILE_DEFINITIONS WEFT_SLEEF="${WEFT_SLEEF}")

# Machine code from weftc is used only by a driver that was built from the same interfaces.
file(GLOB interfaces abi/*.h compiler/compiler.h compiler/target.h compiler/targets.c
    runtime/variants/native.h runtime/variants/recipe.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interfaces})
foreach(interface IN LISTS interfaces)
    file(READ ${interface} text)
    string(SHA256 abi_hash "${abi_hash}${text}")
endforeach()
set_source_files_properties(runtime/variants/native.c PROPERTIES COMPILE_DEFINITIONS WEFT_ABI_HASH="${abi_hash}")

# What both libraries link to. hwloc is not here: the pool opens it when it starts.
set(libraries Threads::Threads ${CMAKE_DL_LIBS} m)

add_library(weft SHARED $<TARGET_OBJECTS:weft-objects>)
# The OpenCL API only grows, so the soname does not follow the release.
set_target_properties(weft PROPERTIES SOVERSION 0)
target_link_libraries(weft PRIVATE ${libraries})
target_include_directories(weft INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# Our own cl* names must not resolve to the loader's, and our threads must outlive a dlclose.
target_link_options(weft PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
target_link_options(weft PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# The checks of the API walk the stack, with an unwinder that the system need not have.
target_link_options(weft PRIVATE -static-libgcc)
if(NOT WEFT_SANITIZE)
    target_link_options(weft PRIVATE LINKER:--no-undefined)
endif()

# One object in which only the cl* names are global, so that no other can clash with a program's own. It holds what
# kernels call of the compiler's runtime, which the compiler of that program may be too old to have.
separate_arguments(compiler_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
execute_process(COMMAND ${CMAKE_C_COMPILER} ${compiler_flags} -print-libgcc-file-name
    OUTPUT_VARIABLE compiler_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_custom_command(OUTPUT sealed.o DEPENDS weft-objects $<TARGET_OBJECTS:weft-objects> COMMAND_EXPAND_LISTS VERBATIM
    COMMAND ${WEFT_LLVM_ROOT}/bin/ld.lld --relocatable -o sealed.o $<TARGET_OBJECTS:weft-objects> ${compiler_runtime}
    COMMAND ${WEFT_LLVM_ROOT}/bin/llvm-objcopy --localize-hidden --wildcard --localize-symbol=__jit_debug_* sealed.o)
add_library(weft_static STATIC sealed.o)
set_target_properties(weft_static PROPERTIES OUTPUT_NAME weft LINKER_LANGUAGE C)
target_link_libraries(weft_static PUBLIC ${libraries})
target_link_options(weft_static INTERFACE $<BUILD_INTERFACE:LINKER:-rpath,${PROJECT_BINARY_DIR}>)
target_include_directories(weft_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# For weftc and the unit tests, which call what lies inside.
add_library(weft-insides STATIC $<TARGET_OBJECTS:weft-objects>)
target_link_libraries(weft-insides PUBLIC ${libraries})
target_link_options(weft-insides INTERFACE LINKER:-rpath,${PROJECT_BINARY_DIR})
target_include_directories(weft-insides INTERFACE ${PROJECT_SOURCE_DIR}/include)

# OCL_ICD_VENDORS=build/vendors runs any program on this build.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/weft.icd CONTENT "$<TARGET_LINKER_FILE:weft>\n")
