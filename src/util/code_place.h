/* Names an address in the host's code. */
#pragma once
#include <stdint.h>

struct code_place {
    uintptr_t address;
    const char *position; /* FILE+0xOFFSET, as addr2line takes them; or the address alone */
    const char *function; /* "" if the file's symbols do not say */
    const char *path;     /* of the file, absolute; or NULL */
};

/* The answer is kept for good. NULL if memory is short. */
const struct code_place *code_place_of(uintptr_t address);
