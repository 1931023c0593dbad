# Finds Clang and LLVM, and says what is needed if they are not there. It comes before project(), whose compiler they are.
set(WEFT_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where Clang and LLVM 22 are installed")

function(need_llvm lack)
    message(FATAL_ERROR "Weft needs Clang, LLVM and LLD 22 with their static libraries, but ${lack}.\n"
        "Debian's packages are clang-22, libclang-22-dev, llvm-22-dev and lld-22, and conda-forge's are clangdev=22 and lld=22. "
        "-DWEFT_LLVM_ROOT=FOLDER says where they are.")
endfunction()

execute_process(COMMAND ${WEFT_LLVM_ROOT}/bin/llvm-config --version
    OUTPUT_VARIABLE llvm_version OUTPUT_STRIP_TRAILING_WHITESPACE)
if(llvm_version MATCHES "^[0-9]" AND NOT llvm_version MATCHES "^22\\.")
    need_llvm("${WEFT_LLVM_ROOT} has LLVM ${llvm_version}")
endif()
foreach(part bin/llvm-config bin/clang bin/ld.lld lib/libLLVMCore.a lib/libclangCodeGen.a)
    if(NOT EXISTS ${WEFT_LLVM_ROOT}/${part})
        need_llvm("there is no ${WEFT_LLVM_ROOT}/${part}")
    endif()
endforeach()

# The builtins need Clang 22 anyway, so it is the default for the rest too.
if(NOT DEFINED CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    find_program(CMAKE_C_COMPILER NAMES clang-22 PATHS ${WEFT_LLVM_ROOT}/bin)
    find_program(CMAKE_CXX_COMPILER NAMES clang++-22 ${WEFT_LLVM_ROOT}/bin/clang++)
endif()

# Whose headers and libraries go into the compiler library. A portable build takes another machine's.
set(linked_llvm ${WEFT_PORTABLE_ROOT}${WEFT_LLVM_ROOT})

# Has the linker send TARGET's calls of a function of Clang or LLVM to our __wrap_SYMBOL. Nothing would happen if
# the function had another signature, or had been inlined, so CALLER of the archive libLIBRARY.a must be seen to call it.
function(replace_llvm_function target library caller symbol)
    set(archive ${linked_llvm}/lib/lib${library}.a)
    execute_process(COMMAND ${WEFT_LLVM_ROOT}/bin/llvm-nm --undefined-only --print-file-name --quiet ${archive}
        COMMAND grep ":${caller}.o: *U ${symbol}$" OUTPUT_VARIABLE call)
    if(NOT call)
        message(FATAL_ERROR "Weft replaces ${symbol}, but ${caller} in ${archive} does not call it. "
            "With this build of LLVM, kernels could give wrong results.")
    endif()
    target_link_options(${target} PRIVATE LINKER:--wrap=${symbol})
endfunction()
