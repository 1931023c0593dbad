/* Packs and checks code that was compiled ahead of time. Nothing here needs the compiler library. */
#include "runtime/native.h"
#include "runtime/digest.h"
#include <string.h>

/* What the code was made by and for. */
struct stamp {
    struct digest release;
    struct target target;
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
    struct stamp stamp = {this_release(), native->target};
    struct container container = {0};
    container.sections[SECTION_KEY] = (struct blob){&stamp, sizeof stamp};
    container.sections[SECTION_DESCRIPTION] = native->description;
    container.sections[SECTION_RECIPES] = native->variants;
    return container_pack(&container);
}

bool native_read(struct native_code *native, struct blob bytes, enum isa isa)
{
    struct container container;
    struct stamp stamp;
    if (container_read(&container, bytes.data, bytes.size) ||
        container.sections[SECTION_KEY].size != sizeof stamp)
        return false;
    memcpy(&stamp, container.sections[SECTION_KEY].data, sizeof stamp);
    *native = (struct native_code){stamp.target, container.sections[SECTION_DESCRIPTION],
                                   container.sections[SECTION_RECIPES]};
    bool can_run = stamp.target.isa == isa || (stamp.target.isa < isa && isa != ISA_NEON);
    return can_run && digest_equals(stamp.release, this_release());
}

const struct native_variant *native_next(const struct native_code *native,
                                         const struct native_variant *previous)
{
    const char *first = native->variants.data, *next = first;
    if (previous)
        next = (const char *)native_blob(previous).data + previous->code_size;
    return (size_t)(next - first) < native->variants.size ? (const struct native_variant *)next : NULL;
}
