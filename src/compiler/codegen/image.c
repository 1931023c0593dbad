/* Links a kernel while it is compiled, so that loading it is little more than a copy. */
#include "compiler/codegen/image.h"
#include "abi/imports.h"
#include "compiler/bridge/link.h"
#include "compiler/program/module.h"
#include <elf.h>
#include <stdio.h>
#include <string.h>

struct linking {
    struct unit *unit;
    struct list fixups;
    struct blob object; /* a copy for debuggers; empty without debug information */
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

static Elf64_Shdr *section_at(struct blob object, unsigned index)
{
    const Elf64_Ehdr *header = object.data;
    return header && index < header->e_shnum ? (Elf64_Shdr *)((char *)header + header->e_shoff) + index
                                             : NULL;
}

/* Its sections count as loaded only once the linker has placed them. */
static struct blob copy_object(struct unit *unit, const char *object, size_t size)
{
    struct blob copy = {memcpy(arena_allocate(unit->arena, size), object, size), size};
    for (unsigned i = 0; section_at(copy, i); i++)
        section_at(copy, i)->sh_flags &= ~(Elf64_Xword)SHF_ALLOC;
    return copy;
}

static void on_section(void *data, const char *name, uint64_t offset)
{
    struct blob object = ((struct linking *)data)->object;
    Elf64_Shdr *section;
    for (unsigned i = 0; (section = section_at(object, i)); i++) {
        const Elf64_Shdr *names = section_at(object, ((Elf64_Ehdr *)object.data)->e_shstrndx);
        if (strcmp((char *)object.data + names->sh_offset + section->sh_name, name) == 0) {
            section->sh_flags |= SHF_ALLOC;
            section->sh_addr = offset;
        }
    }
}

static void on_image(void *data, const char *image, size_t size, uint64_t entry_offset)
{
    struct linking *linking = data;
    struct unit *unit = linking->unit;
    unit->code.fixup_count = linking->fixups.count;
    unit->code.image_size = size;
    unit->code.entry_offset = entry_offset;
    unit->code.object_size = linking->object.size;
    unit->code.sources_size = unit->sources.size;
    unit->result = job_allocate_blob(code_blob_size(&unit->code));
    char *end = mempcpy(unit->result.data, &unit->code, sizeof unit->code);
    for (unsigned i = 0; i < linking->fixups.count; i++)
        end = mempcpy(end, linking->fixups.items[i], sizeof(struct code_fixup));
    end = mempcpy(end, image, size);
    if (linking->object.size)
        memcpy(mempcpy(end, linking->object.data, linking->object.size), unit->sources.data,
               unit->sources.size);
}

bool link_image(struct unit *unit, const char *object, size_t size)
{
    struct linking linking = {.unit = unit, .fixups.arena = unit->arena};
    if (unit_has_debug_info(unit))
        linking.object = copy_object(unit, object, size);
    bridge_link_object(object, size,
                       &(struct link_callbacks){&linking, on_address, on_section, on_image, on_error});
    return !linking.failed;
}
