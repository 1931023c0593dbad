/* Describes a program to the runtime: its kernels, their launch records and its data image. */
#include "compiler/program/describe.h"
#include "abi/image.h"
#include "compiler/program/calls.h"
#include "compiler/program/limits.h"
#include "compiler/program/module.h"
#include "compiler/program/signature.h"
#include "compiler/program/variables.h"
#include <llvm-c/Target.h>
#include <string.h>

enum { WORD_BYTES = 4, MAX_SHAPE_BYTES = 32 };

/* A part of the description, which is copied into the blob once all are known. */
struct part {
    const void *bytes;
    size_t size, offset;
};

struct description {
    struct blob ir, *result;
    struct job *job;
    LLVMModuleRef module;
    struct call_graph calls;
    struct list parts;
    size_t size;
};

static info_offset add_part(struct description *description, const void *bytes, size_t size)
{
    struct part *part = ARENA_NEW(description->job->arena, struct part, 1);
    *part = (struct part){bytes, size, description->size};
    list_push(&description->parts, part);
    description->size = round_up(description->size + size, sizeof(uint64_t));
    return (info_offset)part->offset;
}

static info_offset add_text(struct description *description, const char *text)
{
    return add_part(description, text, strlen(text) + 1);
}

static void mark_field(uint8_t *words, size_t offset, size_t size)
{
    memset(words + offset / WORD_BYTES, 2, round_up(size, WORD_BYTES) / WORD_BYTES);
    words[offset / WORD_BYTES] = 1;
}

static void mark_geometry(uint8_t *words)
{
    for (size_t at = 0; at < offsetof(struct launch, local_size); at += sizeof(uint64_t))
        mark_field(words, at, sizeof(uint64_t));
    mark_field(words, offsetof(struct launch, local_size), 3 * sizeof(uint32_t));
    mark_field(words, offsetof(struct launch, work_dim), sizeof(uint32_t));
    mark_field(words, offsetof(struct launch, narrow), sizeof(uint32_t));
    mark_field(words, offsetof(struct launch, even), sizeof(uint32_t));
    mark_field(words, offsetof(struct launch, distinct_arguments), sizeof(uint64_t));
    mark_field(words, offsetof(struct launch, unwatched_arguments), sizeof(uint64_t));
    mark_field(words, offsetof(struct launch, streaming), sizeof(uint32_t));
    mark_field(words, offsetof(struct launch, padded), sizeof(uint32_t));
    mark_field(words, offsetof(struct launch, small_buffers), sizeof(uint64_t));
    mark_field(words, offsetof(struct launch, box_groups), 2 * sizeof(uint32_t));
}

/* Integers are sizes, strides and switches. Inside a struct, those narrower than a word share theirs
 * with padding, which may hold anything. A short array is likely a shape, as SYCL and Julia pass it. */
static void mark_integers(uint8_t *words, LLVMTargetDataRef layout, LLVMTypeRef type, size_t offset,
                          bool is_member)
{
    size_t size = LLVMStoreSizeOfType(layout, type);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            mark_integers(words, layout, LLVMStructGetTypeAtIndex(type, i),
                          offset + LLVMOffsetOfElement(layout, type, i), true);
    else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind && size <= MAX_SHAPE_BYTES)
        for (size_t at = 0; at < size; at += LLVMABISizeOfType(layout, LLVMGetElementType(type)))
            mark_integers(words, layout, LLVMGetElementType(type), offset + at, true);
    else if (ir_is_integer(ir_element_type(type)) && (!is_member || (offset | size) % WORD_BYTES == 0))
        mark_field(words, offset, size);
}

static void mark_argument(uint8_t *words, LLVMTargetDataRef layout, const struct described_argument *argument)
{
    size_t at = argument->info.offset;
    size_t format = offsetof(struct image_descriptor, channel_order);
    size_t extent = offsetof(struct image_descriptor, width);
    if (argument->info.kind == ARGUMENT_VALUE) {
        mark_integers(words, layout, argument->type, at, false);
    } else if (argument->info.kind == ARGUMENT_LOCAL || argument->info.kind == ARGUMENT_SAMPLER) {
        mark_field(words, at, argument->info.size);
    } else if (argument->info.kind == ARGUMENT_IMAGE) {
        mark_field(words, at + format, extent - format);
        mark_field(words, at + extent, sizeof(struct image_descriptor) - extent);
    }
}

static bool describe_record(struct description *description, LLVMValueRef kernel, struct kernel_info *info)
{
    struct arena *arena = description->job->arena;
    unsigned count = info->argument_count = LLVMCountParams(kernel);
    struct described_argument *arguments = ARENA_NEW(arena, struct described_argument, count);
    uint64_t end = sizeof(struct launch);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = describe_argument(description->job, kernel, i);
        arguments[i].info.offset = round_up(end, arguments[i].alignment);
        end = round_up((uint64_t)arguments[i].info.offset + arguments[i].info.size, WORD_BYTES);
        if (end - sizeof(struct launch) > MAX_KERNEL_ARGUMENT_BYTES)
            return job_fail(description->job, "the arguments of '%s' take more than %d bytes",
                            ir_name(kernel), MAX_KERNEL_ARGUMENT_BYTES);
    }
    info->record_size = round_up(end, sizeof(uint64_t));
    uint8_t *words = ARENA_NEW(arena, uint8_t, info->record_size / WORD_BYTES);
    struct argument_info *infos = ARENA_NEW(arena, struct argument_info, count);
    mark_geometry(words);
    for (unsigned i = 0; i < count; i++) {
        mark_argument(words, LLVMGetModuleDataLayout(description->module), &arguments[i]);
        infos[i] = arguments[i].info;
        infos[i].name = add_text(description, arguments[i].name);
        infos[i].type_name = add_text(description, arguments[i].type_name);
        if (infos[i].kind == ARGUMENT_LOCAL)
            info->flags |= KERNEL_USES_GROUPS;
    }
    info->arguments = add_part(description, infos, count * sizeof *infos);
    info->useful_words = add_part(description, words, info->record_size / WORD_BYTES);
    return true;
}

static uint32_t marked_flags(LLVMValueRef kernel)
{
    bool has_lines = LLVMGetNamedMetadataNumOperands(LLVMGetGlobalParent(kernel), "llvm.dbg.cu");
    return (function_has_text(kernel, "uniform-work-group-size", "true") ? KERNEL_UNIFORM_GROUPS : 0) |
           (function_has_text(kernel, MARK_CONSTRUCTOR, "") ? KERNEL_CONSTRUCTOR | KERNEL_HIDDEN : 0) |
           (function_has_text(kernel, MARK_DESTRUCTOR, "") ? KERNEL_DESTRUCTOR | KERNEL_HIDDEN : 0) |
           (function_has_text(kernel, MARK_UNOPTIMIZED, "") ? KERNEL_UNOPTIMIZED : 0) |
           (has_lines && !function_has_text(kernel, MARK_LINES_ONLY, "") ? KERNEL_DEBUG : 0) |
           (is_block_kernel(kernel) ? KERNEL_HIDDEN : 0) | (is_strict(kernel) ? 0 : KERNEL_LENIENT);
}

static bool check_required_sizes(struct job *job, const char *name, const struct kernel_info *info)
{
    uint32_t size = info->required_sub_group_size;
    if (size > MAX_LANES || (size && !is_power_of_two(size)))
        return job_fail(job, "'%s' requires sub-groups of %u, which is not a power of two up to %d", name,
                        size, MAX_LANES);
    const uint32_t *local = info->required_local_size;
    double items = (double)local[0] * local[1] * local[2];
    if (!(info->flags & KERNEL_LENIENT) && (local[0] || local[1] || local[2]) &&
        (items < 1 || items > kernel_group_limit(info)))
        return job_fail(
            job, "'%s' requires work-groups of %u x %u x %u, and its groups can have 1 to %u work-items",
            name, local[0], local[1], local[2], kernel_group_limit(info));
    return true;
}

/* A kernel that requires a number of sub-groups gets one size for them, which is the same on every target. */
static bool fit_sub_groups(struct job *job, const char *name, struct kernel_info *info)
{
    static const uint32_t sizes[] = {16, 8, 32, 4, 64, 2, 1};
    const uint32_t *local = info->required_local_size;
    uint64_t count = info->required_sub_group_count, items = (uint64_t)local[0] * local[1] * local[2];
    for (size_t i = 0; count && i < COUNT_OF(sizes); i++) {
        bool fits =
            items ? divide_up(items, sizes[i]) == count : count * sizes[i] <= kernel_group_limit(info);
        if (fits && (!info->required_sub_group_size || info->required_sub_group_size == sizes[i])) {
            info->required_sub_group_size = sizes[i];
            return true;
        }
    }
    return !count || job_fail(job, "no work-group of '%s' can have the %u sub-groups that it requires", name,
                              info->required_sub_group_count);
}

static const char *host_name(LLVMValueRef kernel)
{
    LLVMAttributeRef name =
        LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, MARK_NAME, strlen(MARK_NAME));
    return name ? LLVMGetStringAttributeValue(name, &(unsigned){0}) : ir_name(kernel);
}

static bool describe_kernel(struct description *description, LLVMValueRef kernel, struct kernel_info *info)
{
    struct job *job = description->job;
    const struct function_summary *summary = summarize_kernel(&description->calls, kernel);
    if (!summary)
        return false;
    struct map variables = reached_local_variables(job->arena, summary);
    struct variable_layout locals = variables.count
                                        ? lay_out_local_memory(job->arena, description->module, &variables)
                                        : (struct variable_layout){0};
    info->local_bytes = round_up(locals.size, LOCAL_MEMORY_ALIGNMENT);
    info->local_alignment = max_u64(locals.alignment, LOCAL_MEMORY_ALIGNMENT);
    info->private_bytes = summary->array_bytes + summary->small_bytes;
    if (is_strict(kernel) && info->private_bytes >> MAX_OBJECT_SIZE_BITS)
        return job_fail(job, "the private memory of '%s' reaches the limit of 2^%d bytes", ir_name(kernel),
                        MAX_OBJECT_SIZE_BITS);
    info->flags = summary->flags | marked_flags(kernel);
    info->name = add_text(description, host_name(kernel));
    info->attributes = add_text(description, describe_attributes(job, kernel, info));
    return check_required_sizes(job, ir_name(kernel), info) && fit_sub_groups(job, ir_name(kernel), info) &&
           describe_record(description, kernel, info);
}

static bool describe_kernels(struct description *description, struct program_info *program)
{
    FOR_EACH_LINKED(alias, LLVMGetFirstGlobalAlias(description->module), LLVMGetNextGlobalAlias)
    if (LLVMIsAFunction(LLVMAliasGetAliasee(alias)) && is_strict(LLVMAliasGetAliasee(alias)))
        return job_fail(description->job, "the device does not support aliases of functions, such as '%s'",
                        ir_name(alias));
    FOR_EACH_FUNCTION(function, description->module)
        program->kernel_count += is_kernel(function);
    struct kernel_info *info = ARENA_NEW(description->job->arena, struct kernel_info, program->kernel_count);
    program->kernels = add_part(description, info, program->kernel_count * sizeof *info);
    FOR_EACH_FUNCTION(function, description->module)
        if (is_kernel(function) && !describe_kernel(description, function, info++))
            return false;
    return true;
}

static bool has_too_many_constants(LLVMModuleRef module)
{
    uint64_t size = 0;
    FOR_EACH_GLOBAL(variable, module) {
        size += !LLVMIsDeclaration(variable) && LLVMIsGlobalConstant(variable) ? variable_size(variable) : 0;
        if (size > MAX_INITIALIZED_DATA_BYTES)
            return true;
    }
    return false;
}

static const char *exported_name(LLVMValueRef variable)
{
    LLVMLinkage linkage = LLVMGetLinkage(variable);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage ? NULL : ir_name(variable);
}

/* Those that have a name for the host come first, and then all that are exported, under their own names. */
static void describe_variables(struct description *description, const struct variable_layout *layout,
                               struct program_info *program)
{
    struct job *job = description->job;
    struct variable_info *infos =
        ARENA_NEW(job->arena, struct variable_info, 2 * (size_t)layout->places.count);
    for (int is_own_name = false; is_own_name <= true; is_own_name++)
        for (unsigned i = 0; i < layout->places.count; i++) {
            const struct placed_variable *placed = layout->places.items[i];
            LLVMValueRef variable = placed->variable;
            struct host_access host = variable_host_access(job, variable);
            const char *name = is_own_name ? exported_name(variable) : host.name;
            if (name && !LLVMIsGlobalConstant(variable))
                infos[program->variable_count++] = (struct variable_info){
                    add_text(description, name), host.access, placed->offset, variable_size(variable)};
        }
    program->variables = add_part(description, infos, program->variable_count * sizeof *infos);
}

static bool describe_data(struct description *description, struct program_info *program)
{
    struct job *job = description->job;
    struct variable_layout layout = lay_out_program_data(job->arena, description->module);
    if (has_too_many_constants(description->module) || layout.initial_size > MAX_INITIALIZED_DATA_BYTES)
        return job_fail(job, "constants or initialized variables take more than %d bytes",
                        MAX_INITIALIZED_DATA_BYTES);
    uint8_t *image = ARENA_NEW(job->arena, uint8_t, layout.initial_size);
    struct list addresses = {.arena = job->arena};
    LLVMValueRef culprit = NULL;
    if (!write_program_data(&layout, image, &addresses, &culprit))
        return job_fail(job, "the initializer of '%s' is not a constant, or names an undefined variable",
                        ir_name(culprit));
    uint64_t *relocations = ARENA_NEW(job->arena, uint64_t, addresses.count);
    for (unsigned i = 0; i < addresses.count; i++)
        relocations[i] = (uint8_t *)addresses.items[i] - image;
    FOR_EACH_GLOBAL(variable, description->module)
        if (ir_pointer_space(variable) == SPACE_GLOBAL && !LLVMIsDeclaration(variable))
            program->variable_bytes += variable_size(variable);
    describe_variables(description, &layout, program);
    program->data_size = layout.size;
    program->data_alignment = layout.alignment;
    program->initial_size = layout.initial_size;
    program->initial_data = add_part(description, image, layout.initial_size);
    program->relocation_count = addresses.count;
    program->relocations = add_part(description, relocations, addresses.count * sizeof *relocations);
    return true;
}

static enum build_status describe(struct job *job, void *data)
{
    struct description *description = data;
    description->job = description->calls.job = job;
    description->parts.arena = description->calls.summaries.arena = description->calls.libraries.arena =
        job->arena;
    description->module = module_read_lazily(job, description->ir);
    if (!description->module)
        return BUILD_BAD_INPUT;
    avoid_reserved_names(job, description->module);
    struct program_info program;
    memset(&program, 0, sizeof program);
    add_part(description, &program, sizeof program);
    if (!describe_kernels(description, &program) || !describe_data(description, &program))
        return BUILD_FAILED;
    *description->result = job_allocate_blob(description->size);
    for (unsigned i = 0; i < description->parts.count; i++) {
        const struct part *part = description->parts.items[i];
        memcpy((char *)description->result->data + part->offset, part->bytes, part->size);
    }
    return BUILD_OK;
}

enum build_status describe_program(struct blob ir, struct blob *info, char **log)
{
    *info = (struct blob){0};
    return job_run(describe, &(struct description){.ir = ir, .result = info}, log);
}
