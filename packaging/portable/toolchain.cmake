# Compiles for WEFT_ARCH and glibc 2.28, against what packaging/target-root has unpacked in WEFT_ROOT.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WEFT_ARCH WEFT_ROOT)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${WEFT_ARCH})
set(CMAKE_LIBRARY_ARCHITECTURE ${WEFT_ARCH}-linux-gnu)

set(conda ${WEFT_ROOT}/conda)
set(debian ${WEFT_ROOT}/debian)
set(triple ${WEFT_ARCH}-conda-linux-gnu)
string(JOIN " " CMAKE_C_FLAGS_INIT --target=${triple} --sysroot=${conda}/${triple}/sysroot --gcc-toolchain=${conda}
    -idirafter ${debian}/usr/include -idirafter ${debian}/usr/include/${CMAKE_LIBRARY_ARCHITECTURE})
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

# The tests link to Debian's loader and cmocka, whose newer glibc is there when they run.
set(link_flags "-fuse-ld=lld -static-libgcc -pthread -L${debian}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
set(CMAKE_SHARED_LINKER_FLAGS_INIT ${link_flags})
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${link_flags})
set(CMAKE_EXE_LINKER_FLAGS_INIT "${link_flags} -Wl,--allow-shlib-undefined")
set(CMAKE_C_STANDARD_LIBRARIES_INIT -ldl)

set(CMAKE_FIND_ROOT_PATH ${debian})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${debian}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${debian})
