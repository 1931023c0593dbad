# Tests are found by where they lie:
#   AREA/NAME.c        a cmocka program, build/tests/AREA_NAME, that reaches the driver through the loader
#   unit/NAME.c        a cmocka program linked to the driver's insides
#   passes/NAME.cl|ll  a FileCheck test, with its commands in RUN comments; passes/optional has one for each optional pass
#   fuzz/NAME.c        a libFuzzer program, build/tests/fuzz_NAME, if WEFT_SANITIZE includes fuzzer-no-link
#   random/            the generator of random kernels, of which a quick batch is one test
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_C_FLAGS_RELEASE "-O1")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support OBJECT ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(test_support PUBLIC -ffp-contract=off)
target_compile_definitions(test_support PUBLIC
    BUILD_FOLDER="${PROJECT_BINARY_DIR}" TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA Threads::Threads m)

if(WEFT_PORTABLE_ROOT)
    target_compile_definitions(test_support PUBLIC mallinfo2=mallinfo) # as glibc 2.28 has it
endif()
set(timeout 300)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    set(is_emulated TRUE)
    set(timeout 6000)
endif()
set_source_files_properties(support/child.c PROPERTIES COMPILE_DEFINITIONS CHILD_SECONDS=${timeout}/5)

function(weft_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${timeout} ENVIRONMENT_MODIFICATION
        "OCL_ICD_VENDORS=unset:;PATH=path_list_prepend:${WEFT_LLVM_ROOT}/bin;PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
endfunction()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER programs EXCLUDE REGEX "^(support|fuzz|random)/")
foreach(source ${programs})
    string(REGEX REPLACE "\\.c$" "" name ${source})
    string(REPLACE "/" "_" program ${name})
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE test_support $<IF:$<BOOL:$<FILTER:${name},INCLUDE,^unit/>>,weft-insides,OpenCL>)
    weft_add_test(${name} ${program})
    if(name MATCHES "^(hazards/(barriers|convergence|indices|lanes|layout|routes|subnormals|values|waiting)|memory/(image_sampling|initialized)|programs/(extras|spirv_meaning))")
        weft_add_test(${name}-tuned env WEFT_SPECIALIZE=first $<TARGET_FILE:${program}>)
    endif()
endforeach()

weft_add_test(checks/planted-scalar env WEFT_LANES=1 $<TARGET_FILE:checks_planted>)
weft_add_test(hazards/lanes-avx2 env WEFT_ISA=avx2 $<TARGET_FILE:hazards_lanes>)
weft_add_test(hazards/layout-avx2 env WEFT_ISA=avx2 WEFT_SPECIALIZE=first $<TARGET_FILE:hazards_layout>)
weft_add_test(hazards/subnormals-skipped env WEFT_SKIP=all WEFT_SPECIALIZE=first $<TARGET_FILE:hazards_subnormals>)
weft_add_test(kernels/device_enqueue-report env WEFT_REPORT=1 $<TARGET_FILE:kernels_device_enqueue>)
weft_add_test(runtime/command_buffers-pending env WEFT_COMMAND_BUFFER_PENDING=1 $<TARGET_FILE:runtime_command_buffers>)

# This one fails the driver's allocations, and lies beside the compiler library so that it can build kernels.
foreach(function malloc calloc realloc aligned_alloc strdup mmap pthread_create)
    target_link_options(unit_shortage PRIVATE LINKER:--wrap=${function})
endforeach()
set_target_properties(unit_shortage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(test_plug_in MODULE runtime/plug_in/plug_in.c)
add_dependencies(runtime_loader test_plug_in)
set_target_properties(runtime_loader PROPERTIES ENABLE_EXPORTS ON)

add_library(test_late_plug_in MODULE command/plug_in/plug_in.c)
target_link_libraries(test_late_plug_in PRIVATE -Wl,--no-as-needed OpenCL)
add_dependencies(command_api_checks test_late_plug_in)

target_link_libraries(math_accuracy PRIVATE mpfr)

file(GLOB pass_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} passes/*.cl passes/*.ll
    passes/optional/*.cl passes/optional/*.ll)
foreach(source ${pass_tests})
    weft_add_test(${source} ${CMAKE_CURRENT_SOURCE_DIR}/support/run-lines ${CMAKE_CURRENT_SOURCE_DIR}/${source})
endforeach()

weft_add_test(programs/spirv-grammar ${CMAKE_CURRENT_SOURCE_DIR}/programs/spirv-grammar)

add_executable(random_runner random/runner.c random/launch_file.c)
target_link_libraries(random_runner PRIVATE test_support OpenCL)
# The kernels that it loads call into it, the maths library and the compiler's runtime.
add_executable(random_oracle random/oracle/work_items.c random/launch_file.c)
set_target_properties(random_oracle PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(random_oracle PRIVATE test_support OpenCL -Wl,--no-as-needed m gcc_s)
set(random_programs
    --driver $<TARGET_FILE:weft> --runner $<TARGET_FILE:random_runner> --oracle $<TARGET_FILE:random_oracle>)
# The rest run tools of this machine on what was built. scripts/test-aarch64 runs random kernels itself.
if(is_emulated)
    return()
endif()
weft_add_test(random/batch ${CMAKE_CURRENT_SOURCE_DIR}/random/check --count 60 --shrink 10 ${random_programs}
    --jobs 1 --failures ${PROJECT_BINARY_DIR}/random-failures)
weft_add_test(random/bisecting ${CMAKE_CURRENT_SOURCE_DIR}/random/check-bisecting ${random_programs})

# Programs that are not built with the sanitizer cannot load a driver that is.
if(NOT WEFT_SANITIZE)
    weft_add_test(install/relocated ${CMAKE_CURRENT_SOURCE_DIR}/install/relocated ${PROJECT_BINARY_DIR})
    weft_add_test(command/weft ${CMAKE_CURRENT_SOURCE_DIR}/command/weft ${PROJECT_BINARY_DIR})
    weft_add_test(install/symbols ${CMAKE_CURRENT_SOURCE_DIR}/install/symbols ${PROJECT_BINARY_DIR})
    weft_add_test(install/refusals ${CMAKE_CURRENT_SOURCE_DIR}/install/refusals ${PROJECT_BINARY_DIR} ${WEFT_LLVM_ROOT})
endif()
add_executable(debugging_host debugging/host/host.c)
target_link_libraries(debugging_host PRIVATE OpenCL)
if(NOT WEFT_SANITIZE)
    foreach(part Backtraces Stepping Printing Tools)
        string(TOLOWER debugging/${part} name)
        weft_add_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/debugging/sessions ${PROJECT_BINARY_DIR} ${part})
    endforeach()
endif()
weft_add_test(debugging/random ${CMAKE_CURRENT_SOURCE_DIR}/random/check --count 6 --shrink 0 ${random_programs} --jobs 1
    --variant WEFT_TEST_DEBUG=2 --variant "WEFT_TEST_DEBUG=1 WEFT_SPECIALIZE=first"
    --failures ${PROJECT_BINARY_DIR}/random-failures)
if(TARGET heat_mpi AND NOT WEFT_SANITIZE)
    weft_add_test(install/mpi-ranks ${CMAKE_CURRENT_SOURCE_DIR}/install/mpi-ranks ${PROJECT_BINARY_DIR})
endif()

if(WEFT_SANITIZE MATCHES fuzzer-no-link)
    foreach(name binary spirv)
        add_executable(fuzz_${name} fuzz/${name}.c)
        target_link_libraries(fuzz_${name} PRIVATE weft-compiler weft-insides)
        target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()
