/* How the compiled library is stored: one archive for each source file, end to end.
 * An archive is a header, its symbols sorted by name, and then the names and modules they point to. */
#pragma once
#include <stdint.h>

enum { ARCHIVE_ALIGNMENT = 8 }; /* of every archive and module */

/* Offsets count from the start of the archive. */
struct archive_symbol {
    uint32_t name, module, module_size;
};

struct archive {
    uint32_t size, symbol_count;
    struct archive_symbol symbols[];
};
