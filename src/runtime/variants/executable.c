/* Makes an executable from a binary. */
#include "runtime/variants/executable.h"
#include "devices/cpu/machine.h"
#include "runtime/objects/shadow.h"
#include "runtime/store/compile.h"
#include "runtime/store/compiler_library.h"
#include "runtime/variants/prepare.h"
#include "util/settings.h"
#include <stdlib.h>
#include <string.h>

static void destroy(struct object *object)
{
    struct executable *executable = (struct executable *)object;
    for (uint32_t i = 0; i < executable->info->kernel_count; i++)
        compiled_kernel_finish(&executable->kernels[i]);
    shadows_free(executable);
    storage_free(&executable->data);
    free(executable->info);
    free(executable->ir.data);
    free(executable);
}

static bool load_variables(struct executable *executable)
{
    const struct program_info *info = executable->info;
    if (!info->data_size)
        return true;
    if (!storage_allocate(&executable->data, STORAGE_NO_REUSE, info->data_size, info->data_alignment))
        return false;
    char *data = executable->data.data;
    memcpy(data, info_at(info, info->initial_data), info->initial_size);
    memset(data + info->initial_size, 0, info->data_size - info->initial_size);
    const uint64_t *relocations = info_at(info, info->relocations);
    for (uint32_t i = 0; i < info->relocation_count; i++) {
        uint64_t address;
        memcpy(&address, data + relocations[i], sizeof address);
        address += (uintptr_t)data;
        memcpy(data + relocations[i], &address, sizeof address);
    }
    return true;
}

/* Takes `info`, even when it fails. */
static struct executable *allocate(struct blob ir, struct program_info *info)
{
    struct executable *executable =
        info ? calloc(1, sizeof *executable + info->kernel_count * sizeof(struct compiled_kernel)) : NULL;
    if (!executable) {
        free(info);
        return NULL;
    }
    executable->object = (struct object){.type = OBJECT_EXECUTABLE, .counts = 1, .destroy = destroy};
    executable->ir = blob_copy(ir);
    executable->identity = digest_of(ir.data, ir.size);
    executable->target = machine()->target;
    executable->info = info;
    for (uint32_t i = 0; i < info->kernel_count; i++)
        compiled_kernel_init(&executable->kernels[i], executable, info, i);
    if (executable->ir.data && load_variables(executable))
        return executable;
    destroy(&executable->object);
    return NULL;
}

static bool add_native_variant(struct executable *executable, const struct native_variant *native)
{
    const struct recipe *recipe = native_recipe(native);
    struct variant *variant = calloc(1, sizeof *variant);
    if (!variant)
        return false;
    variant->recipe = recipe_copy(recipe);
    struct compiled_kernel *kernel = &executable->kernels[native->kernel];
    char *log = NULL;
    bool is_loaded = code_load(&variant->code, native_blob(native), kernel->name, &log);
    free(log);
    variant->is_final = !compiler_is_available() || !variants_may_tune(kernel);
    variant->tried_options = variant->is_final ? ~0U : 0;
    variants_add(kernel, variant);
    return variant->recipe && is_loaded;
}

/* NULL if the binary has no machine code that can run here. */
static struct executable *create_from_native(const struct binary *binary)
{
    struct native_code native;
    struct target wanted = machine()->target;
    if (wanted.sub_group_size || !native_read(&native, binary->native, wanted.isa))
        return NULL;
    struct executable *executable = allocate(binary->ir, blob_copy(native.description).data);
    if (!executable)
        return NULL;
    executable->target = native.target;
    bool is_whole = true;
    const struct native_variant *variant = NULL;
    while (is_whole && (variant = native_next(&native, variant)))
        is_whole = add_native_variant(executable, variant);
    if (is_whole)
        return executable;
    destroy(&executable->object);
    return NULL;
}

static enum build_status create_from_ir(struct blob ir, struct executable **created, char **log)
{
    if (!compiler_is_available()) {
        *log =
            strdup("error: the binary has no machine code that loads on this CPU with this release of Weft, "
                   "and there is no compiler library to make some\n");
        return BUILD_BAD_INPUT;
    }
    struct blob info;
    enum build_status status = compile_describe(ir, &info, log);
    if (status != BUILD_OK)
        return status;
    *created = allocate(ir, info.data);
    return *created ? BUILD_OK : BUILD_NO_MEMORY;
}

enum build_status executable_create(const struct binary *binary, struct executable **created, char **log)
{
    *created = kernel_checks() ? NULL : create_from_native(binary);
    return *created ? BUILD_OK : create_from_ir(binary->ir, created, log);
}

struct compiled_kernel *executable_find(struct executable *executable, const char *name)
{
    for (uint32_t i = 0; i < executable->info->kernel_count; i++) {
        struct compiled_kernel *kernel = &executable->kernels[i];
        if (!(kernel->info->flags & KERNEL_HIDDEN) && strcmp(kernel->name, name) == 0)
            return kernel;
    }
    return NULL;
}

const struct variable_info *executable_find_variable(const struct executable *executable, const char *name)
{
    const struct program_info *info = executable->info;
    const struct variable_info *variables = info_at(info, info->variables);
    for (uint32_t i = 0; i < info->variable_count; i++)
        if (strcmp(info_at(info, variables[i].name), name) == 0)
            return &variables[i];
    return NULL;
}
