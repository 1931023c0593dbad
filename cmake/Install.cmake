# What `cmake --install` copies. Every path in it is relative, but for the one in the ICD file.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(weftc PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
set_target_properties(weft_static PROPERTIES EXPORT_NAME static)
install(TARGETS weft weft_static EXPORT WeftTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS weft-compiler weftc weft-command)
install(DIRECTORY include/weft TYPE INCLUDE)

# A program that holds libweft.a finds the compiler library on its run path.
target_link_options(weft_static INTERFACE
    "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}>")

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

# The notices of what is linked in statically, as Debian ships them.
foreach(package llvm-22-dev libclang-22-dev libpolly-22-dev spirv-tools libxxhash-dev gcc-12-base)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${documents}/notices RENAME ${package} OPTIONAL)
endforeach()
