add_executable(weftc weftc/arguments.c weftc/bundle.c weftc/facts.c weftc/files.c weftc/main.c)
target_link_libraries(weftc PRIVATE weft-compiler weft-insides Threads::Threads)
target_compile_definitions(weftc PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

# The command is build/weft. The target of that name is the driver, which Ninja then builds along with the command.
include(GNUInstallDirs)
file(RELATIVE_PATH libraries_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
find_library(JANSSON NAMES libjansson.a jansson REQUIRED) # static if it can be, so that packages need not ship it
find_path(JANSSON_HEADERS jansson.h REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS weft/*.c)
add_executable(weft-command ${sources})
set_target_properties(weft-command PROPERTIES OUTPUT_NAME weft INSTALL_RPATH "$ORIGIN/${libraries_from_command}")
target_compile_definitions(weft-command PRIVATE
    WEFT_VERSION="${PROJECT_VERSION}" LIBRARIES_FROM_COMMAND="${libraries_from_command}")
target_include_directories(weft-command PRIVATE ${PROJECT_SOURCE_DIR}/src ${JANSSON_HEADERS})
target_link_libraries(weft-command PRIVATE weft-insides ${JANSSON})
add_dependencies(weft-command weft)
