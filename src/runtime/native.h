/* Machine code that weftc made ahead of time. It lies in a binary beside the IR, as a container of its own,
 * and only the release that made it reads it. */
#pragma once
#include "runtime/container.h"
#include "runtime/recipe.h"

/* The symbol of variant N in the shared object. */
#define NATIVE_SYMBOL_FORMAT "weft_variant_%u"

/* Its recipe follows it. */
struct native_variant {
    uint64_t kernel;
    struct code_info code;
};

struct native_code {
    struct target target;
    struct blob description;   /* a program_info */
    struct blob variants;      /* each a native_variant */
    struct blob shared_object; /* an ELF file */
};

/* Its data is NULL if memory ran out. */
struct blob native_pack(const struct native_code *native);

/* Points `native` into `bytes`. False unless this release made them, for an instruction set within `isa`. */
bool native_read(struct native_code *native, struct blob bytes, enum isa isa);

/* The first for NULL, and NULL after the last. */
const struct native_variant *native_next(const struct native_code *native, const struct native_variant *previous);

static inline const struct recipe *native_recipe(const struct native_variant *variant)
{
    return (const struct recipe *)(variant + 1);
}

/* A shared object that was loaded from memory. All zero if there is none. */
struct native_library {
    void *handle;
    int file;
};

bool native_library_open(struct native_library *library, struct blob shared_object);
kernel_entry *native_library_entry(const struct native_library *library, unsigned variant);
void native_library_close(struct native_library *library);
