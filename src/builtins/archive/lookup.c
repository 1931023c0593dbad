/* Embeds the library's archives and searches them. */
#include "builtins/archive/lookup.h"
#include "builtins/archive/format.h"
#include <stdlib.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "archives_begin: .incbin \"builtins.archive\"\n"
        "archives_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char archives_begin[], archives_end[];

struct query {
    const char *archive, *name;
};

static int compare_with_symbol(const void *key, const void *element)
{
    const struct query *query = key;
    const struct archive_symbol *symbol = element;
    return strcmp(query->name, query->archive + symbol->name);
}

struct builtin_module builtin_module_find(const char *symbol)
{
    for (const char *start = archives_begin; start != archives_end;) {
        const struct archive *archive = (const struct archive *)start;
        struct query query = {start, symbol};
        const struct archive_symbol *found =
            bsearch(&query, archive->symbols, archive->symbol_count, sizeof *found, compare_with_symbol);
        if (found)
            return (struct builtin_module){start + found->module, found->module_size};
        start += archive->size;
    }
    return (struct builtin_module){0};
}
