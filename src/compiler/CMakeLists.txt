# libweft-compiler.so. It holds its own Clang, LLVM and libstdc++, and exports one symbol.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/targets\\.c$") # the driver holds the table, and passes a row
add_library(weft-compiler SHARED ${sources})
target_include_directories(weft-compiler PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(weft-compiler SYSTEM PRIVATE ${linked_llvm}/include)
# The bridge shares inline functions with LLVM, so it is built as LLVM was.
target_compile_options(weft-compiler PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -DNDEBUG>)
if(WEFT_SANITIZE)
    target_compile_options(weft-compiler PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=address>)
endif()

# The headers that programs are compiled with are embedded.
set(clang_header ${WEFT_LLVM_ROOT}/lib/clang/22/include/opencl-c-base.h)
set_source_files_properties(frontend/clang_input.c PROPERTIES
    COMPILE_DEFINITIONS CLANG_HEADER="${clang_header}"
    OBJECT_DEPENDS "${clang_header};${PROJECT_SOURCE_DIR}/src/builtins/declarations.h;${PROJECT_SOURCE_DIR}/src/builtins/c_stdint.h")

execute_process(
    COMMAND ${WEFT_LLVM_ROOT}/bin/llvm-config --link-static --libnames
            x86codegen aarch64codegen jitlink passes linker irreader coverage option
            frontenddriver frontendhlsl frontendopenmp windowsdriver plugins
    OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_libraries)
list(TRANSFORM llvm_libraries PREPEND ${linked_llvm}/lib/)
set(clang_libraries CodeGen Frontend Driver Options Parse Serialization Sema APINotes Analysis
    AnalysisLifetimeSafety ASTMatchers Edit AST Support Lex Basic)
list(TRANSFORM clang_libraries REPLACE .+ ${linked_llvm}/lib/libclang\\0.a)
target_link_libraries(weft-compiler PRIVATE weft-builtins ${clang_libraries} ${llvm_libraries}
    SPIRV-Tools z zstd m ${CMAKE_DL_LIBS} Threads::Threads)

if(WEFT_PORTABLE_ROOT)
    target_link_libraries(weft-compiler PRIVATE weft-newer-glibc)
endif()

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(weft-compiler PROPERTIES LINK_DEPENDS ${exports})
target_link_options(weft-compiler PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--version-script=${exports},--build-id,--gc-sections,--icf=all,-O2,--as-needed,-z,nodelete)
# Some of LLVM's libraries bring DWARF that ends Valgrind 3.19.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT WEFT_SANITIZE)
    target_link_options(weft-compiler PRIVATE LINKER:--strip-debug)
endif()
include(CheckCSourceCompiles)
check_c_source_compiles("#include <features.h>\nint main(void) { _Static_assert(__GLIBC_PREREQ(2, 36), \"\"); }" GLIBC_READS_RELR)
if(GLIBC_READS_RELR)
    target_link_options(weft-compiler PRIVATE LINKER:-z,pack-relative-relocs)
endif()
if(NOT WEFT_SANITIZE)
    target_link_options(weft-compiler PRIVATE LINKER:--no-undefined)
endif()

# support/fork_safe_locks.c and support/overrides.c replace these.
foreach(symbol
        pthread_mutex_lock pthread_mutex_unlock pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_unlock
        pthread_once __cxa_guard_acquire __cxa_guard_release
        malloc calloc realloc aligned_alloc __cxa_atexit)
    target_link_options(weft-compiler PRIVATE LINKER:--wrap=${symbol})
endforeach()

# support/overrides.c replaces the first two, and the bridge the rest. Each comes with the caller that matters.
replace_llvm_function(weft-compiler clangBasic StackExhaustionHandler.cpp _ZN5clang22isStackNearlyExhaustedEv)
replace_llvm_function(weft-compiler clangCodeGen CGExprScalar.cpp
    _ZN5clang7CodeGen13CodeGenModule14getNullPointerEPN4llvm11PointerTypeENS_8QualTypeE)
replace_llvm_function(weft-compiler clangCodeGen SPIR.cpp
    _ZN4llvm13TargetExtType3getERNS_11LLVMContextENS_9StringRefENS_8ArrayRefIPNS_4TypeEEENS4_IjEE)
replace_llvm_function(weft-compiler LLVMCore IRBuilder.cpp _ZN4llvm29ConstantFoldBinaryInstructionEjPNS_8ConstantES1_)
replace_llvm_function(weft-compiler LLVMCore IRBuilder.cpp _ZN4llvm27ConstantFoldCastInstructionEjPNS_8ConstantEPNS_4TypeE)
replace_llvm_function(weft-compiler LLVMCore IRBuilder.cpp _ZN4llvm12ConstantExpr17getExtractElementEPNS_8ConstantES2_PNS_4TypeE)
replace_llvm_function(weft-compiler clangSema SemaExpr.cpp
    _ZN5clang14BinaryOperator6CreateERKNS_10ASTContextEPNS_4ExprES5_NS_18BinaryOperatorKindENS_8QualTypeENS_13ExprValueKindENS_14ExprObjectKindENS_14SourceLocationENS_17FPOptionsOverrideE)
replace_llvm_function(weft-compiler clangSema SemaInit.cpp
    _ZN5clang4Sema32CheckSingleAssignmentConstraintsENS_8QualTypeERNS_12ActionResultIPNS_4ExprELb1EEEbbb)
replace_llvm_function(weft-compiler LLVMSelectionDAG SelectionDAGBuilder.cpp
    _ZN4llvm18matchSelectPatternEPNS_5ValueERS1_S2_PNS_11Instruction7CastOpsEj)
foreach(operation 3add 8subtract 8multiply 6divide)
    replace_llvm_function(weft-compiler LLVMCore ConstantFold.cpp _ZN4llvm6detail9IEEEFloat${operation}ERKS1_NS_12RoundingModeE)
endforeach()
replace_llvm_function(weft-compiler LLVMAnalysis ConstantFolding.cpp
    _ZN4llvm6detail9IEEEFloat16fusedMultiplyAddERKS1_S3_NS_12RoundingModeE)
replace_llvm_function(weft-compiler LLVMCore ConstantFold.cpp _ZN4llvm7APFloat7convertERKNS_12fltSemanticsENS_12RoundingModeEPb)
replace_llvm_function(weft-compiler LLVMAnalysis ValueTracking.cpp _ZNK4llvm8Function15getDenormalModeERKNS_12fltSemanticsE)
