/* Each debug location that a check asks for becomes a site, and so do those of the calls that led to it. */
#include "compiler/check/sites.h"
#include "compiler/bridge/module.h"
#include "compiler/check/report.h"
#include "compiler/frontend/clang_input.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_TEXT_BYTES = 400 };

struct table {
    struct unit *unit;
    struct list sites, strings;
    struct map numbers; /* of locations, plus 1 */
    struct map offsets; /* of the strings of files, functions and lines, plus 1 */
    struct map lines;   /* of each file, a list of where they start */
    uint32_t string_bytes;
};

static uint32_t add_string(struct table *table, const void *key, const char *text, size_t length)
{
    if (!map_get(&table->offsets, key)) {
        char *copy = job_format(table->unit->job, "%.*s", (int)length, text);
        map_put(&table->offsets, key, (void *)(uintptr_t)(table->string_bytes + 1));
        list_push(&table->strings, copy);
        table->string_bytes += strlen(copy) + 1;
    }
    return (uintptr_t)map_get(&table->offsets, key) - 1;
}

static uint32_t add_file(struct table *table, LLVMMetadataRef file)
{
    unsigned length, folder_length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    const char *folder = LLVMDIFileGetDirectory(file, &folder_length);
    const char *path =
        job_format(table->unit->job, "%.*s/%.*s", (int)folder_length, folder, (int)length, name);
    if (strstr(path, SOURCE_FOLDER)) {
        name = strstr(path, SOURCE_FOLDER) + strlen(SOURCE_FOLDER);
        length = strlen(name);
    }
    return add_string(table, file, length ? name : "", length);
}

static uint32_t add_function(struct table *table, LLVMMetadataRef scope)
{
    const char *name = bridge_function_name(scope);
    char *demangled = bridge_demangle(name);
    uint32_t offset = add_string(table, scope, demangled, strlen(demangled));
    LLVMDisposeMessage(demangled);
    return offset;
}

/* The last entry is the end of the source. */
static const struct list *lines_of(struct table *table, LLVMMetadataRef file)
{
    struct list *lines = map_get(&table->lines, file);
    if (lines)
        return lines;
    lines = ARENA_NEW(table->unit->arena, struct list, 1);
    lines->arena = table->unit->arena;
    unsigned size;
    const char *text = LLVMDIFileGetSource(file, &size), *end = text + size;
    for (const char *at = text; at < end; at++)
        if (at == text || at[-1] == '\n' || (at[-1] == '\r' && *at != '\n'))
            list_push(lines, (void *)at);
    list_push(lines, (void *)end);
    map_put(&table->lines, file, lines);
    return lines;
}

static uint32_t add_line(struct table *table, LLVMMetadataRef file, unsigned line)
{
    const struct list *lines = lines_of(table, file);
    if (!line || line >= lines->count)
        return add_string(table, table, "", 0);
    const char *start = lines->items[line - 1], *end = lines->items[line];
    while (end > start && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    return add_string(table, start, start, MIN(end - start, MAX_TEXT_BYTES));
}

static uint32_t add_site(struct table *table, LLVMMetadataRef location)
{
    if (!location)
        return NO_SITE;
    if (map_get(&table->numbers, location))
        return (uintptr_t)map_get(&table->numbers, location) - 1;
    LLVMMetadataRef scope = LLVMDILocationGetScope(location), file = LLVMDIScopeGetFile(scope);
    unsigned name_length, line = LLVMDILocationGetLine(location);
    LLVMDIFileGetFilename(file, &name_length);
    struct check_site *site = ARENA_NEW(table->unit->arena, struct check_site, 1);
    site->caller = add_site(table, LLVMDILocationGetInlinedAt(location));
    site->file = add_file(table, file);
    site->function = add_function(table, scope);
    site->text = add_line(table, file, line);
    site->line = name_length ? line : 0; /* see lines.c */
    site->column = name_length ? LLVMDILocationGetColumn(location) : line;
    list_push(&table->sites, site);
    map_put(&table->numbers, location, (void *)(uintptr_t)table->sites.count);
    return table->sites.count - 1;
}

static LLVMValueRef write_table(const struct table *table)
{
    struct unit *unit = table->unit;
    uint32_t strings = sizeof(struct check_sites) + table->sites.count * sizeof(struct check_site);
    char *bytes = arena_allocate(unit->arena, strings + table->string_bytes);
    char *end = mempcpy(bytes, &(struct check_sites){table->sites.count}, sizeof(struct check_sites));
    for (unsigned i = 0; i < table->sites.count; i++) {
        struct check_site *site = table->sites.items[i];
        site->file += strings;
        site->function += strings;
        site->text += strings;
        end = mempcpy(end, site, sizeof *site);
    }
    for (unsigned i = 0; i < table->strings.count; i++)
        end = stpcpy(end, table->strings.items[i]) + 1;
    return check_add_record(unit, LLVMConstStringInContext2(unit->context, bytes, end - bytes, true),
                            "sites");
}

void number_sites(struct unit *unit)
{
    struct arena *arena = unit->arena;
    struct table table = {
        unit, {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}, 0};
    LLVMMetadataRef last = NULL; /* stands in for a location that is missing */
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(call, block) {
            last = LLVMInstructionGetDebugLoc(call) ?: last;
            if (ir_calls(call, CALL_CHECK_SITE))
                ir_replace(call, ir_int32(unit->context, last ? add_site(&table, last) : 0));
        }
    unit->code.needs.site_count = table.sites.count;
    LLVMValueRef record = write_table(&table);
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(call, block)
            if (ir_calls(call, CALL_CHECK_SITES))
                ir_replace(call, record);
}
