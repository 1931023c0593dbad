/* gdb and perf show source only from files. So the texts that the application gave as strings go with the
 * code, for the driver to write out.
 *
 * Leaves: unit->sources, and those files in FOLDER_TO_FILL under their last names. Where linked programs have
 * several of one name, the later ones lie in numbered folders. */
#include "compiler/bridge/debug_info.h"
#include "compiler/debug/passes.h"
#include "compiler/frontend/clang_input.h"
#include "compiler/support/emit.h"
#include <string.h>

enum { FOLDER_ROOM = 512 };

struct source {
    const char *name, *path, *text;
    unsigned size;
};

struct collector {
    struct unit *unit;
    const char *folder;
    struct list sources;
};

static const struct source *add_source(struct collector *collector, struct source wanted)
{
    unsigned namesakes = 0;
    for (unsigned i = 0; i < collector->sources.count; i++) {
        const struct source *known = collector->sources.items[i];
        bool is_namesake = strcmp(known->name, wanted.name) == 0;
        if (is_namesake && known->text == wanted.text) /* LLVM keeps each string once */
            return known;
        namesakes += is_namesake;
    }
    struct source *source = ARENA_NEW(collector->unit->arena, struct source, 1);
    *source = wanted;
    source->path =
        namesakes ? job_format(collector->unit->job, "%u/%s", namesakes + 1, wanted.name) : wanted.name;
    list_push(&collector->sources, source);
    return source;
}

static void collect_file(void *data, LLVMMetadataRef file)
{
    struct collector *collector = data;
    struct source source;
    unsigned length;
    const char *path = LLVMDIFileGetFilename(file, &length);
    path = job_format(collector->unit->job, "%.*s", (int)length, length ? path : "");
    source.text = LLVMDIFileGetSource(file, &source.size);
    if (!has_prefix(path, SOURCE_FOLDER))
        return;
    source.name = strrchr(path, '/') + 1;
    bridge_move_file(file, collector->folder,
                     source.size ? add_source(collector, source)->path : source.name);
}

/* Clang takes a NUL for a space. */
static char *append_text(char *end, const struct source *source)
{
    for (unsigned i = 0; i < source->size; i++)
        *end++ = (char)(source->text[i] ? source->text[i] : ' ');
    return end;
}

bool collect_sources(struct unit *unit)
{
    if (!unit_has_debug_info(unit))
        return true;
    struct collector collector = {
        unit, job_format(unit->job, "%-*s", FOLDER_ROOM, FOLDER_TO_FILL), {.arena = unit->arena}};
    /* From a unit's name that ends in .cl, gdb would choose its OpenCL mode. In gdb 13, 0 && 1 is true there.
     */
    bridge_set_file_of_units(unit->module, collector.folder, "<program>");
    bridge_visit_files(unit->module, collect_file, &collector);
    for (unsigned i = 0; i < collector.sources.count; i++) {
        const struct source *source = collector.sources.items[i];
        unit->sources.size += strlen(source->path) + 1 + source->size + 1;
    }
    char *end = unit->sources.data = ARENA_NEW(unit->arena, char, unit->sources.size);
    for (unsigned i = 0; i < collector.sources.count; i++) {
        const struct source *source = collector.sources.items[i];
        end = append_text(stpcpy(end, source->path) + 1, source) + 1;
    }
    return true;
}
