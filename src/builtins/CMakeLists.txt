# The OpenCL C library. Each .cl file becomes bitcode and then an archive of small modules;
# the target weft-builtins embeds them all behind archive/lookup.h.

add_library(weft-builtins STATIC archive/lookup.c)
# The archive is the same for every machine, so a cross build takes that of a native one, in WEFT_NATIVE_BUILD.
set(folder ${CMAKE_CURRENT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING)
    set(folder ${WEFT_NATIVE_BUILD}/src/builtins)
endif()
set(library ${folder}/builtins.archive)
target_include_directories(weft-builtins PUBLIC ${PROJECT_SOURCE_DIR}/src PRIVATE ${folder})
set_source_files_properties(archive/lookup.c PROPERTIES OBJECT_DEPENDS ${library})
# A compiler cache would not notice that the embedded file has changed.
set_target_properties(weft-builtins PROPERTIES C_COMPILER_LAUNCHER "")
if(CMAKE_CROSSCOMPILING)
    return()
endif()

add_executable(weft-pack-builtins archive/pack.c)
target_include_directories(weft-pack-builtins PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(weft-pack-builtins SYSTEM PRIVATE ${WEFT_LLVM_ROOT}/include)
target_link_directories(weft-pack-builtins PRIVATE ${WEFT_LLVM_ROOT}/lib)
target_link_libraries(weft-pack-builtins PRIVATE LLVM)
target_compile_options(weft-pack-builtins PRIVATE -fno-sanitize=all)
target_link_options(weft-pack-builtins PRIVATE -fno-sanitize=all)
set_target_properties(weft-pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Compiler caches turn down OpenCL, so the command says C and Clang is told to read that as OpenCL C.
set(compile_opencl
    ${CMAKE_COMMAND} -E env "CCC_OVERRIDE_OPTIONS=#s/^c$/cl/"
    ${CMAKE_C_COMPILER_LAUNCHER} ${WEFT_LLVM_ROOT}/bin/clang -x c)
# The full header is needed: Clang's built-in table hides every overload of a name once one is defined.
set(opencl_flags
    --target=spir64 -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h -I${PROJECT_SOURCE_DIR}/src
    -emit-llvm -O1 -Xclang -disable-llvm-passes -fno-ident -fno-strict-aliasing
    -ffp-contract=off -cl-fp32-correctly-rounded-divide-sqrt -Wall -Wextra -Wno-c23-extensions)

# Further arguments are flags for Clang.
function(add_builtins name source)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_custom_command(OUTPUT ${stem}.archive
        COMMAND ${compile_opencl} ${opencl_flags} ${ARGN} -MD -MF ${stem}.d -MT ${stem}.archive
                -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${stem}.bc
        COMMAND weft-pack-builtins ${stem}.bc ${stem}.archive
        DEPENDS ${source} weft-pack-builtins
        DEPFILE ${stem}.d
        BYPRODUCTS ${stem}.bc
        COMMENT "Building builtins ${name}"
        VERBATIM)
    set(archives ${archives} ${stem}.archive PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
foreach(source IN LISTS sources)
    string(REPLACE / _ name ${source})
    if(source MATCHES ^math/real/)
        add_builtins(${name}.float ${source} -DREAL_BITS=32)
        add_builtins(${name}.double ${source} -DREAL_BITS=64)
    else()
        add_builtins(${name} ${source})
    endif()
endforeach()

add_custom_command(OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E cat ${archives} > ${library}
    DEPENDS ${archives})
