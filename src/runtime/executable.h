/* A program that is ready to run: its IR, its kernels and its one image of the program-scope variables. */
#pragma once
#include "devices/cpu/storage.h"
#include "runtime/binary.h"
#include "runtime/digest.h"
#include "runtime/native.h"
#include "runtime/object.h"
#include "runtime/routine.h"

struct executable {
    struct object object; /* only held: by its program, and by compiles in the background */
    struct blob ir;
    struct digest identity;
    struct target target;
    struct program_info *info;
    struct storage data;

    atomic_bool is_retired; /* its program has let go, so nothing will run again */
    struct routine routines[];
};

/* Copies what it needs of the binary, and runs the constructors. `log` may be set even on success. */
enum build_status executable_create(const struct binary *binary, struct executable **created, char **log);

/* Runs the program's destructors and drops the hold that creation gave. */
void executable_retire(struct executable *executable);

/* A kernel that applications may see, or NULL. */
struct routine *executable_find(struct executable *executable, const char *name);
