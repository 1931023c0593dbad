/* The compiled library, which is many small bitcode modules so that a kernel reads only what it calls. */
#pragma once
#include <stddef.h>

struct builtin_module {
    const char *bitcode; /* static; the same address for all the symbols of one module */
    size_t size;
};

/* The module that defines the mangled name `symbol`. Its `bitcode` is NULL if there is none.
 * Definitions are linkonce_odr, and a module may call functions that other modules define. */
struct builtin_module builtin_module_find(const char *symbol);
