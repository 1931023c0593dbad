/* A checksummed list of tagged sections: the format of program binaries (docs/binaries.md) and of the
 * disk cache's entries. */
#pragma once
#include "compiler/compiler.h"

enum section {
    /* These are in program binaries, so their numbers never change. */
    SECTION_TYPE = 0,
    SECTION_IR = 1,
    SECTION_NATIVE = 2,
    /* These are read only by the release that wrote them. */
    SECTION_KEY,
    SECTION_DESCRIPTION,
    SECTION_MACHINE_CODE,
    SECTION_RECIPES,
    SECTION_LOG,
    SECTION_FILES,
    SECTION_FILE_CONTENTS,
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
