/* Packs, checks and loads code that was compiled ahead of time. Nothing here needs the compiler library. */
#include "runtime/native.h"
#include "runtime/digest.h"
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
    container.sections[SECTION_MACHINE_CODE] = native->shared_object;
    return container_pack(&container);
}

bool native_read(struct native_code *native, struct blob bytes, enum isa isa)
{
    struct container container;
    struct stamp stamp;
    if (container_read(&container, bytes.data, bytes.size) || container.sections[SECTION_KEY].size != sizeof stamp)
        return false;
    memcpy(&stamp, container.sections[SECTION_KEY].data, sizeof stamp);
    *native = (struct native_code){stamp.target, container.sections[SECTION_DESCRIPTION],
                                   container.sections[SECTION_RECIPES], container.sections[SECTION_MACHINE_CODE]};
    bool can_run = stamp.target.isa == isa || (stamp.target.isa < isa && isa != ISA_NEON);
    return can_run && digest_equals(stamp.release, this_release());
}

const struct native_variant *native_next(const struct native_code *native, const struct native_variant *previous)
{
    const char *first = native->variants.data, *next = first;
    if (previous)
        next = (const char *)native_recipe(previous) + recipe_size(native_recipe(previous));
    return (size_t)(next - first) < native->variants.size ? (const struct native_variant *)next : NULL;
}

/* The file stays open, because the dynamic linker knows the library by a name that holds its number. */
bool native_library_open(struct native_library *library, struct blob shared_object)
{
    int file = memfd_create("weft-kernels", MFD_CLOEXEC);
    if (file < 0)
        return false;
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    bool is_written = write(file, shared_object.data, shared_object.size) == (ssize_t)shared_object.size;
    *library = (struct native_library){is_written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL, file};
    if (!library->handle)
        close(file);
    return library->handle;
}

kernel_entry *native_library_entry(const struct native_library *library, unsigned variant)
{
    char symbol[32];
    (void)snprintf(symbol, sizeof symbol, NATIVE_SYMBOL_FORMAT, variant);
    return (kernel_entry *)dlsym(library->handle, symbol);
}

void native_library_close(struct native_library *library)
{
    if (!library->handle)
        return;
    dlclose(library->handle);
    close(library->file);
    *library = (struct native_library){0};
}
