/* Small SPIR-V modules, assembled in one frame. */
#pragma once
#include "support/support.h"

/* The parts of programs/fixtures/frame.spvasm. They hold no single quote. */
struct parts {
    const char *annotations, *declarations, *variables, *body, *ending;
};

/* From malloc. `filter` is the rest of a pipeline. */
char *assemble(struct parts parts, const char *filter, size_t *size);

/* Not yet built. */
cl_program program_of(struct parts parts);
#define MODULE(...) program_of((struct parts){__VA_ARGS__})
