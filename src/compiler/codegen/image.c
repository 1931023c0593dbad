/* Links a kernel while it is compiled, so that loading it is little more than a copy. */
#include "compiler/codegen/image.h"
#include "abi/imports.h"
#include "compiler/bridge/link.h"
#include "compiler/program/module.h"
#include <stdio.h>
#include <string.h>

struct linking {
    struct unit *unit;
    struct list fixups;
    bool failed;
};

static bool can_import(const struct isa *isa, const char *name)
{
    static const char *const common[] = {RUNTIME_IMPORTS(IMPORT_NAME) NULL};
    return has_name(common, name) || (isa->imports && has_name(isa->imports, name)) ||
           has_prefix(name, SLEEF_PREFIX);
}

static void on_error(void *data, const char *text)
{
    struct linking *linking = data;
    unit_fail(linking->unit, "%s", text);
    linking->failed = true;
}

static void on_address(void *data, uint64_t offset, const char *import, int64_t addend)
{
    struct linking *linking = data;
    struct code_fixup *fixup = ARENA_NEW(linking->unit->arena, struct code_fixup, 1);
    *fixup = (struct code_fixup){.offset = offset, .addend = addend};
    (void)snprintf(fixup->import, sizeof fixup->import, "%s", import);
    list_push(&linking->fixups, fixup);
    if (*import && !can_import(unit_isa(linking->unit), import))
        on_error(data, job_format(linking->unit->job, "nothing defines '%s'", import));
}

static void on_image(void *data, const char *image, size_t size, uint64_t entry_offset)
{
    struct linking *linking = data;
    struct unit *unit = linking->unit;
    unit->code.fixup_count = linking->fixups.count;
    unit->code.image_size = size;
    unit->code.entry_offset = entry_offset;
    unit->result = job_allocate_blob(code_blob_size(&unit->code));
    char *end = mempcpy(unit->result.data, &unit->code, sizeof unit->code);
    for (unsigned i = 0; i < linking->fixups.count; i++)
        end = mempcpy(end, linking->fixups.items[i], sizeof(struct code_fixup));
    memcpy(end, image, size);
}

bool link_image(struct unit *unit, const char *object, size_t size)
{
    struct linking linking = {.unit = unit, .fixups.arena = unit->arena};
    bridge_link_object(object, size, &(struct link_callbacks){&linking, on_address, on_image, on_error});
    return !linking.failed;
}
