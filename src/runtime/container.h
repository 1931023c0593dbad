/* A checksummed list of tagged sections: the format of program binaries (docs/binaries.md) and of the
 * disk cache's entries. */
#pragma once
#include "compiler/compiler.h"

/* These numbers are stored in binaries, so they never change. */
enum section {
    SECTION_TYPE = 0,
    SECTION_IR = 1,
    SECTION_DRIVER = 2,
    SECTION_DESCRIPTION = 3,
    SECTION_MACHINE_CODE = 4,
    SECTION_LOG = 5,
    SECTION_FILES = 6,
    SECTION_FILE_CONTENTS = 7,
    SECTION_KEY = 8,
    SECTION_RECIPES = 9,
    SECTION_COUNT
};

/* A section that is absent has size 0. The sections own nothing. */
struct container {
    struct blob sections[SECTION_COUNT];
};

size_t container_size(const struct container *container);

/* Its data is NULL if memory ran out. */
struct blob container_pack(const struct container *container);

/* Points the sections into `bytes`. Returns NULL, or what is wrong with them. */
const char *container_read(struct container *container, const void *bytes, size_t size);

/* A copy from malloc, with a NUL after it. Its data is NULL if memory ran out. */
struct blob blob_copy(struct blob blob);
