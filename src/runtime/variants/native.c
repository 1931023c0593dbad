/* Packs and checks code that was compiled ahead of time. Nothing here needs the compiler library. */
#include "runtime/variants/native.h"
#include "runtime/store/digest.h"
#include <string.h>

/* What the code was made by and for. */
struct stamp {
    struct digest release;
    char isa[16];
    uint64_t lanes;
};

static struct digest this_release(void)
{
    struct digest release = {0};
    digest_add_text(&release, WEFT_VERSION);
    digest_add_text(&release, WEFT_ABI_HASH);
    return release;
}

struct blob native_pack(const struct native_code *native)
{
    struct stamp stamp = {this_release(), .lanes = native->target.lanes};
    strncpy(stamp.isa, native->target.isa->name, sizeof stamp.isa - 1);
    struct container container = {0};
    container.sections[SECTION_KEY] = (struct blob){&stamp, sizeof stamp};
    container.sections[SECTION_DESCRIPTION] = native->description;
    container.sections[SECTION_RECIPES] = native->variants;
    return container_pack(&container);
}

/* The bytes that the variant takes, or 0 if it is not all within `room`. */
static size_t variant_size(const struct native_variant *variant, size_t room)
{
    if (room < sizeof *variant + sizeof(struct recipe))
        return 0;
    size_t head = sizeof *variant + recipe_size(native_recipe(variant));
    bool is_whole = head <= room && variant->code_size <= room - head &&
                    variant->code_size >= sizeof(struct code_info) &&
                    variant->code_size % sizeof(uint64_t) == 0;
    return is_whole ? head + variant->code_size : 0;
}

static bool parts_add_up(const struct native_code *native)
{
    const struct program_info *program = native->description.data;
    if (native->description.size < sizeof *program)
        return false;
    for (size_t offset = 0, size; offset < native->variants.size; offset += size) {
        const struct native_variant *variant = (const void *)((const char *)native->variants.data + offset);
        size = variant_size(variant, native->variants.size - offset);
        if (!size || variant->kernel >= program->kernel_count)
            return false;
    }
    return true;
}

bool native_read(struct native_code *native, struct blob bytes, const struct isa *isa)
{
    struct container container;
    struct stamp stamp;
    if (container_read(&container, bytes.data, bytes.size) ||
        container.sections[SECTION_KEY].size != sizeof stamp)
        return false;
    memcpy(&stamp, container.sections[SECTION_KEY].data, sizeof stamp);
    stamp.isa[sizeof stamp.isa - 1] = 0;
    struct target target = {.isa = isa_named(stamp.isa), .lanes = stamp.lanes};
    *native = (struct native_code){target, container.sections[SECTION_DESCRIPTION],
                                   container.sections[SECTION_RECIPES]};
    return isa_runs(isa, target.isa) && digest_equals(stamp.release, this_release()) && parts_add_up(native);
}

const struct native_variant *native_next(const struct native_code *native,
                                         const struct native_variant *previous)
{
    const char *first = native->variants.data, *next = first;
    if (previous)
        next = (const char *)native_blob(previous).data + previous->code_size;
    return (size_t)(next - first) < native->variants.size ? (const struct native_variant *)next : NULL;
}
