/* A whole file, mapped for reading. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct mapped_file {
    const char *bytes;
    size_t size;
};

/* False for an empty file too. */
bool mapped_file_open(struct mapped_file *file, const char *path);
void mapped_file_close(const struct mapped_file *file);
