# What a portable build has in place of the system's libraries. SLEEF and hwloc lie beside the driver, under names of our
# own so that the host never gets them when it asks for its own.
set(folder ${WEFT_PORTABLE_ROOT}/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
set(WEFT_SLEEF libweft-sleef.so PARENT_SCOPE)
set(WEFT_HWLOC libweft-hwloc.so PARENT_SCOPE)
set(bundled_libraries weft-hwloc PARENT_SCOPE)
set(copied_libraries libsleef.so PARENT_SCOPE)

set(sleef ${PROJECT_BINARY_DIR}/libweft-sleef.so)
add_custom_command(OUTPUT ${sleef} DEPENDS ${folder}/libsleef.so.3 VERBATIM
    COMMAND patchelf --set-soname libweft-sleef.so --output ${sleef} ${folder}/libsleef.so.3)
add_custom_target(weft-sleef DEPENDS ${sleef})
install(FILES ${sleef} DESTINATION lib)

add_library(weft-hwloc SHARED hwloc.c)
add_dependencies(weft-hwloc weft-sleef)
target_link_libraries(weft-hwloc PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${folder}/libhwloc.a>" m)
target_link_options(weft-hwloc PRIVATE
    LINKER:-Bsymbolic,--no-undefined,--wrap=stderr,--wrap=stdout,--wrap=program_invocation_name,--wrap=dlopen)

add_library(weft-newer-glibc OBJECT newer_glibc.c)
