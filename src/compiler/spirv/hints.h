/* What producers add to a module that changes no result, and that SPIRV-Tools may refuse: debug information,
 * SYCL's hints, the signedness of integer types, and a stray word. */
#pragma once
#include "compiler/spirv/lines.h"
#include <stddef.h>
#include <stdint.h>

enum { SPIRV_HEADER_WORDS = 5 };

/* Takes them out of the module's words, and returns how many words are left. What HostAccessINTEL says of a
 * variable goes into `host_accesses`, as a struct host_access by id_key. */
size_t drop_unknown_hints(struct map *host_accesses, struct line_reader *lines, uint32_t *words,
                          size_t count);
