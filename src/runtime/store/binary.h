/* Program binaries, as docs/binaries.md describes them. */
#pragma once
#include "runtime/store/container.h"

struct binary {
    uint64_t type; /* a cl_program_binary_type */
    struct blob ir;
    struct blob native; /* runtime/variants/native.h; may be empty */
};

/* Its data is NULL if memory ran out. */
struct blob binary_pack(const struct binary *binary);

/* Points `binary` into `bytes`. Returns NULL, or what is wrong with them. */
const char *binary_read(struct binary *binary, struct blob bytes);
