/* Hints that SYCL compilers add to a module, and that SPIRV-Tools refuses. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Takes them out of the module's words, and returns how many words are left. */
size_t drop_unknown_hints(uint32_t *words, size_t count);
