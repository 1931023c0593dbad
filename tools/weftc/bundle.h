/* Gathers variants into a program binary that runs without the compiler library. */
#pragma once
#include "compiler/compiler.h"
#include <stdio.h>

/* Starts as {0}. */
struct bundle {
    FILE *variants; /* writes the next two */
    char *variant_bytes;
    size_t variant_size;
};

/* `code` is what `request` generated. */
void bundle_add(struct bundle *bundle, const struct generate_request *request, struct blob code);

void bundle_write(struct bundle *bundle, const struct generate_request *request, struct blob description,
                  const char *path);
