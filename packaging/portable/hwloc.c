/* Makes a library that needs only glibc out of Debian's libhwloc.a. */
#include <errno.h>
#include <stdio.h>

/* The archive was compiled for programs, and takes these variables to lie near its code. */
#define NEAR_COPY(type, name)                                  \
    extern type real_##name __asm__("__real_" #name);          \
    type near_##name __asm__("__wrap_" #name);                 \
    __attribute__((constructor)) static void copy_##name(void) \
    {                                                          \
        near_##name = real_##name;                             \
    }

NEAR_COPY(FILE *, stderr)
NEAR_COPY(FILE *, stdout)
NEAR_COPY(char *, program_invocation_name)

/* The system's plug-ins belong to the system's hwloc. They and udev only find I/O devices. */
#define FAILING(symbol)                            \
    void *failing_##symbol(void) __asm__(#symbol); \
    void *failing_##symbol(void)                   \
    {                                              \
        return NULL;                               \
    }

FAILING(__wrap_dlopen)
FAILING(udev_new)
FAILING(udev_unref)
FAILING(udev_device_new_from_subsystem_sysname)
FAILING(udev_device_get_property_value)
FAILING(udev_device_unref)
