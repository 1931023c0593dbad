/* What producers add to a module that changes no result, and that SPIRV-Tools refuses: SYCL's hints, and the
 * signedness of integer types. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { SPIRV_HEADER_WORDS = 5 };

/* Takes them out of the module's words, and returns how many words are left. */
size_t drop_unknown_hints(uint32_t *words, size_t count);
