/* Reads the metadata that Clang attaches to a kernel. */
#include "compiler/program/signature.h"
#include "abi/image.h"
#include "compiler/bridge/module.h"
#include "compiler/program/module.h"
#include <llvm-c/Target.h>
#include <string.h>

static const char *metadata_text(struct job *job, LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMValueRef operand = bridge_metadata_operand(kernel, name, index);
    unsigned length = 0;
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
    return text ? job_format(job, "%.*s", (int)length, text) : "";
}

static uint32_t metadata_number(LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMValueRef number = LLVMIsAConstantInt(bridge_metadata_operand(kernel, name, index));
    return number ? (uint32_t)bridge_constant_bits(number) : 0;
}

bool is_block_kernel(LLVMValueRef kernel)
{
    return LLVMCountParams(kernel) && ir_is_pointer(LLVMTypeOf(LLVMGetParam(kernel, 0))) &&
           ir_pointer_space(LLVMGetParam(kernel, 0)) == SPACE_GENERIC;
}

static enum argument_access parse_access(const char *text)
{
    if (strcmp(text, "read_only") == 0)
        return ACCESS_READ;
    if (strcmp(text, "write_only") == 0)
        return ACCESS_WRITE;
    return strcmp(text, "read_write") == 0 ? ACCESS_READ_WRITE : ACCESS_NONE;
}

static uint32_t parse_qualifiers(const char *text)
{
    return (strstr(text, "const") ? QUALIFIER_CONST : 0) |
           (strstr(text, "restrict") ? QUALIFIER_RESTRICT : 0) |
           (strstr(text, "volatile") ? QUALIFIER_VOLATILE : 0) | (strstr(text, "pipe") ? QUALIFIER_PIPE : 0);
}

static uint32_t parse_image_type(const char *name)
{
    return (strstr(name, "image2d") ? IMAGE_2D : 0) | (strstr(name, "image3d") ? IMAGE_3D : 0) |
           (strstr(name, "_array") ? IMAGE_ARRAY : 0) | (strstr(name, "_buffer") ? IMAGE_BUFFER : 0) |
           (strstr(name, "_depth") ? IMAGE_DEPTH : 0);
}

static enum argument_kind pointer_kind(const struct argument_info *info, const char *base_type,
                                       unsigned space)
{
    if (info->qualifiers & QUALIFIER_PIPE)
        return ARGUMENT_PIPE;
    if (info->access != ACCESS_NONE)
        return ARGUMENT_IMAGE;
    if (strcmp(base_type, "sampler_t") == 0)
        return ARGUMENT_SAMPLER;
    if (strcmp(base_type, "queue_t") == 0)
        return ARGUMENT_QUEUE;
    if (space == SPACE_GENERIC)
        return ARGUMENT_BLOCK;
    if (space == SPACE_LOCAL)
        return ARGUMENT_LOCAL;
    return space == SPACE_CONSTANT ? ARGUMENT_CONSTANT : ARGUMENT_GLOBAL;
}

static void describe_value(struct described_argument *argument, LLVMValueRef kernel, unsigned index)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMAttributeRef stated = parameter_attribute(kernel, index, "align");
    uint64_t size = LLVMABISizeOfType(layout, argument->type);
    argument->info.kind = ARGUMENT_VALUE;
    argument->info.size = size > UINT32_MAX ? UINT32_MAX : (uint32_t)size;
    argument->alignment =
        stated ? LLVMGetEnumAttributeValue(stated) : LLVMABIAlignmentOfType(layout, argument->type);
    if (argument->alignment > LAUNCH_ALIGNMENT)
        argument->alignment = LAUNCH_ALIGNMENT;
}

struct described_argument describe_argument(struct job *job, LLVMValueRef kernel, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(kernel, index);
    LLVMAttributeRef by_value = parameter_attribute(kernel, index, "byval");
    struct described_argument argument = {
        .info.access = parse_access(metadata_text(job, kernel, "kernel_arg_access_qual", index)),
        .info.qualifiers = parse_qualifiers(metadata_text(job, kernel, "kernel_arg_type_qual", index)),
        .name = metadata_text(job, kernel, "kernel_arg_name", index),
        .type_name = metadata_text(job, kernel, "kernel_arg_type", index),
        .type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(parameter),
    };
    if (by_value || !ir_is_pointer(argument.type)) {
        describe_value(&argument, kernel, index);
        return argument;
    }
    const char *base_type = metadata_text(job, kernel, "kernel_arg_base_type", index);
    argument.info.kind = pointer_kind(&argument.info, base_type, ir_pointer_space(parameter));
    argument.info.max_size = metadata_number(kernel, "kernel_arg_max_size", index);
    argument.info.image_type = argument.info.kind == ARGUMENT_IMAGE ? parse_image_type(base_type) : 0;
    argument.info.size =
        argument.info.kind == ARGUMENT_IMAGE ? sizeof(struct image_descriptor) : sizeof(uint64_t);
    argument.alignment = sizeof(uint64_t);
    return argument;
}

static const char *describe_sizes(struct job *job, LLVMValueRef kernel, const char *name, uint32_t sizes[3])
{
    for (unsigned i = 0; i < 3; i++)
        sizes[i] = metadata_number(kernel, name, i);
    return sizes[0] ? job_format(job, " %s(%u,%u,%u)", name, sizes[0], sizes[1], sizes[2]) : "";
}

static const char *scalar_type_name(LLVMTypeRef type)
{
    if (!ir_is_integer(type)) {
        LLVMTypeKind kind = LLVMGetTypeKind(type);
        return kind == LLVMHalfTypeKind ? "half" : kind == LLVMFloatTypeKind ? "float" : "double";
    }
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
}

static const char *describe_type_hint(struct job *job, LLVMValueRef kernel)
{
    LLVMValueRef sample = bridge_metadata_operand(kernel, "vec_type_hint", 0);
    if (!sample)
        return "";
    LLVMTypeRef type = LLVMTypeOf(sample);
    bool is_unsigned = ir_is_integer(ir_element_type(type)) && !metadata_number(kernel, "vec_type_hint", 1);
    return job_format(job, " vec_type_hint(%s%s%.0u)", is_unsigned ? "u" : "",
                      scalar_type_name(ir_element_type(type)),
                      ir_is_vector(type) ? ir_element_count(type) : 0);
}

const char *describe_attributes(struct job *job, LLVMValueRef kernel, struct kernel_info *info)
{
    static const char sub_group[] = "intel_reqd_sub_group_size";
    uint32_t size = info->required_sub_group_size = metadata_number(kernel, sub_group, 0);
    info->required_sub_group_count = metadata_number(kernel, REQUIRED_SUB_GROUP_COUNT, 0);
    const char *text = job_format(
        job, "%s%s%s%s", describe_sizes(job, kernel, "reqd_work_group_size", info->required_local_size),
        describe_sizes(job, kernel, "work_group_size_hint", info->local_size_hint),
        describe_type_hint(job, kernel), size ? job_format(job, " %s(%u)", sub_group, size) : "");
    return *text ? text + 1 : text;
}
