/* A program that is ready to run: its IR, its kernels and its one image of the program-scope variables. */
#pragma once
#include "devices/cpu/storage.h"
#include "runtime/objects/object.h"
#include "runtime/store/binary.h"
#include "runtime/store/digest.h"
#include "runtime/variants/compiled_kernel.h"
#include "runtime/variants/native.h"

struct executable {
    struct object object; /* only held: by its program, and by compiles in the background */
    struct blob ir;
    struct digest identity;
    struct target target;
    struct program_info *info;
    struct storage data;

    atomic_bool is_retired; /* its program has let go, so nothing will run again */
    struct compiled_kernel kernels[];
};

/* Copies what it needs of the binary, and runs nothing. `log` may be set even on success. */
enum build_status executable_create(const struct binary *binary, struct executable **created, char **log);

/* A kernel that applications may see, or NULL. */
struct compiled_kernel *executable_find(struct executable *executable, const char *name);

/* A variable that the host may ask for by name, or NULL. */
const struct variable_info *executable_find_variable(const struct executable *executable, const char *name);
