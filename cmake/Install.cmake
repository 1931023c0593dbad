# What `cmake --install` copies. Every path in it is relative, but for the one in the ICD file.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(commands weftc weft-command)
set(libraries weft weft-compiler ${bundled_libraries})
add_custom_target(product)
add_dependencies(product ${commands} ${libraries} weft_static)

set_target_properties(${commands} PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
# For SLEEF and hwloc, if they lie there. The dynamic linker reads 16 bytes after the $, so with fewer Valgrind complains.
set(beside_driver $ORIGIN/././././.)
set_target_properties(weft PROPERTIES INSTALL_RPATH ${beside_driver} BUILD_RPATH ${beside_driver})
set_target_properties(weft_static PROPERTIES EXPORT_NAME static)
install(TARGETS weft weft_static EXPORT WeftTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS weft-compiler ${bundled_libraries} ${commands})
install(DIRECTORY include/weft TYPE INCLUDE)

# A program that holds libweft.a finds the compiler library on its run path.
target_link_options(weft_static INTERFACE
    "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}>")

install(FILES tools/valgrind.supp DESTINATION ${CMAKE_INSTALL_DATADIR}/weft)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Weft)
write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT WeftTargets NAMESPACE Weft:: DESTINATION ${package_folder})
install(FILES cmake/WeftConfig.cmake ${PROJECT_BINARY_DIR}/WeftConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

configure_file(cmake/InstallIcd.cmake.in InstallIcd.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallIcd.cmake)

set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/weft)
install(DIRECTORY docs examples DESTINATION ${documents})
install(FILES README.md DESTINATION ${documents} OPTIONAL)

# The notices of what is linked in, by the linker's own account.
if(WEFT_LLVM_ROOT STREQUAL /usr/lib/llvm-22 AND EXISTS /usr/share/doc/llvm-22-dev/copyright)
    set(debian /)
endif()
set(WEFT_NOTICES_FROM "${debian}" CACHE STRING "Debian roots or conda prefixes with the notices of what is linked in")
if(WEFT_NOTICES_FROM)
    set(accounts "")
    foreach(target IN LISTS commands libraries)
        list(APPEND accounts ${PROJECT_BINARY_DIR}/${target}.members)
        target_link_options(${target} PRIVATE LINKER:--why-extract=${PROJECT_BINARY_DIR}/${target}.members)
    endforeach()
    set(gather ${PROJECT_SOURCE_DIR}/packaging/notices)
    add_custom_command(OUTPUT notices/README DEPENDS ${gather} ${commands} ${libraries} VERBATIM
        COMMAND ${gather} notices --roots ${WEFT_NOTICES_FROM} --members ${accounts} --copied ${copied_libraries})
    add_custom_target(weft-notices ALL DEPENDS notices/README)
    add_dependencies(product weft-notices)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/notices DESTINATION ${documents})
endif()
