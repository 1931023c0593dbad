/* Entry points. Each becomes a kernel that calls its function, with the metadata that Clang would give it. */
#include "compiler/program/subnormals.h"
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"
#include <string.h>

static void attach(struct reader *reader, LLVMValueRef kernel, const char *name, LLVMMetadataRef *items,
                   unsigned count)
{
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindIDInContext(reader->context, name, strlen(name)),
                          LLVMMDNodeInContext2(reader->context, items, count));
}

static const char *type_name(struct reader *reader, const struct type *type)
{
    const char *given = entity_of(reader, type->definition->result)->name;
    switch (kind_of(type)) {
    case SpvOpTypeImage:
        return job_format(reader->job, "%.*s_t", (int)(strlen(type->handle_name) - strlen("_ro")),
                          type->handle_name);
    case SpvOpTypeSampler:
    case SpvOpTypeQueue:
        return job_format(reader->job, "%s_t", type->handle_name);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
        return ir_element_type(type->llvm) == integer_type(reader, 1)
                   ? "bool"
                   : number_type_name(reader, type->llvm, true);
    case SpvOpTypeStruct:
        return job_format(reader->job, "struct %s",
                          has_prefix(given, "struct.") ? given + strlen("struct.") : given);
    default:
        return "void";
    }
}

static const char *parameter_type_name(struct reader *reader, const struct instruction *parameter)
{
    const struct type *type = type_of(reader, parameter->type);
    if (kind_of(type) != SpvOpTypePointer || !type->element)
        return type_name(reader, type);
    bool is_value = has_parameter_attribute(reader, parameter->result, SpvFunctionParameterAttributeByVal);
    return job_format(reader->job, "%s%s", type_name(reader, type->element), is_value ? "" : "*");
}

static const char *parameter_access(struct reader *reader, const struct instruction *parameter)
{
    const struct type *type = type_of(reader, parameter->type);
    if (kind_of(type) == SpvOpTypePipe)
        return type->definition->operands[0] == SpvAccessQualifierWriteOnly ? "write_only" : "read_only";
    if (kind_of(type) != SpvOpTypeImage)
        return "none";
    if (strstr(type->handle_name, "_rw"))
        return "read_write";
    return strstr(type->handle_name, "_wo") ? "write_only" : "read_only";
}

static const char *parameter_qualifiers(struct reader *reader, const struct instruction *parameter)
{
    uint32_t id = parameter->result;
    const struct type *type = type_of(reader, parameter->type);
    if (kind_of(type) != SpvOpTypePointer)
        return kind_of(type) == SpvOpTypePipe ? "pipe" : "";
    bool is_const = has_parameter_attribute(reader, id, SpvFunctionParameterAttributeNoWrite) ||
                    LLVMGetPointerAddressSpace(type->llvm) == SPACE_CONSTANT;
    return job_format(reader->job, "%s %s %s", is_const ? "const" : "",
                      has_parameter_attribute(reader, id, SpvFunctionParameterAttributeNoAlias) ? "restrict"
                                                                                                : "",
                      find_decoration(reader, id, SpvDecorationVolatile) ? "volatile" : "");
}

static const char *parameter_name(struct reader *reader, const struct instruction *parameter)
{
    return entity_of(reader, parameter->result)->name;
}

static void describe_parameters(struct reader *reader, LLVMValueRef kernel, const struct list *parameters)
{
    static const struct {
        const char *name;
        const char *(*describe)(struct reader *, const struct instruction *);
    } columns[] = {
        {"kernel_arg_name", parameter_name},
        {"kernel_arg_type", parameter_type_name},
        {"kernel_arg_base_type", parameter_type_name},
        {"kernel_arg_access_qual", parameter_access},
        {"kernel_arg_type_qual", parameter_qualifiers},
    };
    LLVMMetadataRef *items = ARENA_NEW(reader->job->arena, LLVMMetadataRef, parameters->count);
    for (size_t column = 0; column < COUNT_OF(columns); column++) {
        for (unsigned i = 0; i < parameters->count; i++)
            items[i] = ir_text(reader->context, columns[column].describe(reader, parameters->items[i]));
        attach(reader, kernel, columns[column].name, items, parameters->count);
    }
    for (unsigned i = 0; i < parameters->count; i++) {
        uint32_t id = ((const struct instruction *)parameters->items[i])->result;
        uint64_t limit = stated_number(reader, id, SpvDecorationMaxByteOffset, SpvDecorationMaxByteOffsetId);
        items[i] = LLVMValueAsMetadata(integer(reader, 32, limit <= UINT32_MAX ? limit : 0));
    }
    attach(reader, kernel, "kernel_arg_max_size", items, parameters->count);
}

static void attach_sizes(struct reader *reader, LLVMValueRef kernel, const char *name, unsigned count)
{
    bool are_ids = reader->current->opcode == SpvOpExecutionModeId;
    LLVMMetadataRef sizes[3];
    for (unsigned i = 0; i < count; i++) {
        uint64_t size = are_ids ? constant_at(reader, 2 + i) : word_at(reader, 2 + i);
        if (size > UINT32_MAX || (!size && !strstr(name, "hint")))
            reject(reader, "a size is out of range");
        sizes[i] = LLVMValueAsMetadata(integer(reader, 32, size));
    }
    attach(reader, kernel, name, sizes, count);
}

/* The low half of the operand is the element type, and the high half the count. */
static void attach_type_hint(struct reader *reader, LLVMValueRef kernel)
{
    LLVMContextRef context = reader->context;
    LLVMTypeRef elements[] = {integer_type(reader, 8),         integer_type(reader, 16),
                              integer_type(reader, 32),        integer_type(reader, 64),
                              LLVMHalfTypeInContext(context),  LLVMFloatTypeInContext(context),
                              LLVMDoubleTypeInContext(context)};
    uint32_t element = word_at(reader, 2) & UINT16_MAX;
    uint32_t count = word_at(reader, 2) >> 16;
    if (element >= COUNT_OF(elements))
        reject(reader, "unknown type hint");
    LLVMTypeRef type = count > 1 ? LLVMVectorType(elements[element], count) : elements[element];
    LLVMMetadataRef hint[] = {LLVMValueAsMetadata(LLVMGetPoison(type)),
                              LLVMValueAsMetadata(integer(reader, 32, 1))};
    attach(reader, kernel, "vec_type_hint", hint, 2);
}

static void mark_lifetime(struct reader *reader, LLVMValueRef kernel, const char *mark)
{
    if (LLVMCountParams(kernel))
        reject(reader, "such a kernel can have no parameter");
    function_set_text(kernel, mark, "");
}

static void apply_execution_mode(struct reader *reader, LLVMValueRef kernel)
{
    uint32_t mode = word_at(reader, 1);
    if (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId)
        attach_sizes(reader, kernel, "reqd_work_group_size", 3);
    else if (mode == SpvExecutionModeLocalSizeHint || mode == SpvExecutionModeLocalSizeHintId)
        attach_sizes(reader, kernel, "work_group_size_hint", 3);
    else if (mode == SpvExecutionModeSubgroupSize)
        attach_sizes(reader, kernel, "intel_reqd_sub_group_size", 1);
    else if (mode == SpvExecutionModeSubgroupsPerWorkgroup || mode == SpvExecutionModeSubgroupsPerWorkgroupId)
        attach_sizes(reader, kernel, REQUIRED_SUB_GROUP_COUNT, 1);
    else if (mode == SpvExecutionModeDenormPreserve)
        keep_subnormals(kernel);
    else if (mode == SpvExecutionModeVecTypeHint)
        attach_type_hint(reader, kernel);
    else if (mode == SpvExecutionModeInitializer || mode == SpvExecutionModeFinalizer)
        mark_lifetime(reader, kernel,
                      mode == SpvExecutionModeInitializer ? MARK_CONSTRUCTOR : MARK_DESTRUCTOR);
}

/* A module often exports a kernel's body under the kernel's own name. The kernel can stand in for it. */
static void free_name(struct reader *reader, const char *name)
{
    LLVMValueRef holder = LLVMGetNamedFunction(reader->module, name);
    if (LLVMGetNamedGlobal(reader->module, name) ||
        (holder && (is_kernel(holder) || LLVMIsDeclaration(holder))))
        reject(reader, "the name '%s' is taken", name);
    if (!holder)
        return;
    const char *other = job_format(reader->job, ENTRY_BODY_PREFIX "%s", name);
    LLVMSetValueName2(holder, other, strlen(other));
    LLVMSetLinkage(holder, LLVMInternalLinkage);
}

static LLVMValueRef wrap_in_kernel(struct reader *reader, LLVMValueRef body, const char *name)
{
    free_name(reader, name);
    LLVMValueRef kernel = LLVMAddFunction(reader->module, name, LLVMGlobalGetValueType(body));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    unsigned count = LLVMCountParams(kernel);
    LLVMValueRef *arguments = ARENA_NEW(reader->job->arena, LLVMValueRef, count);
    LLVMGetParams(kernel, arguments);
    for (unsigned i = 0; i < count; i++) {
        LLVMAttributeRef attributes[] = {parameter_attribute(body, i, "byval"),
                                         parameter_attribute(body, i, "align")};
        for (unsigned k = 0; k < 2; k++)
            if (attributes[k])
                LLVMAddAttributeAtIndex(kernel, i + 1, attributes[k]);
    }
    LLVMPositionBuilderAtEnd(reader->builder, LLVMAppendBasicBlockInContext(reader->context, kernel, ""));
    LLVMBuildCall2(reader->builder, LLVMGlobalGetValueType(body), body, arguments, count, "");
    LLVMBuildRetVoid(reader->builder);
    return kernel;
}

/* A block's kernel, which only its name marks and the host never sees, starts with a generic pointer. */
static bool can_be_argument(struct reader *reader, const struct instruction *parameter, unsigned index)
{
    const struct type *type = type_of(reader, parameter->type);
    SpvOp kind = kind_of(type);
    if (kind != SpvOpTypePointer)
        return kind != SpvOpTypeEvent && kind != SpvOpTypeDeviceEvent && kind != SpvOpTypeReserveId &&
               kind != SpvOpTypeSampledImage;
    unsigned space = LLVMGetPointerAddressSpace(type->llvm);
    if (space == SPACE_GENERIC)
        return index == 0 && strstr((const char *)(reader->current->operands + 2), "_block_invoke");
    return space != SPACE_PRIVATE ||
           has_parameter_attribute(reader, parameter->result, SpvFunctionParameterAttributeByVal);
}

static void check_signature(struct reader *reader, uint32_t id)
{
    if (LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function_of(reader, id)))) !=
        LLVMVoidTypeKind)
        reject(reader, "a kernel must return void");
    const struct list *parameters = &entity_of(reader, id)->parameters;
    for (unsigned i = 0; i < parameters->count; i++)
        if (!can_be_argument(reader, parameters->items[i], i))
            reject(reader, "a kernel cannot have an argument of the type of parameter %u", i);
}

void define_kernel(struct reader *reader, const struct list *execution_modes)
{
    uint32_t id = word_at(reader, 1);
    const char *name = (const char *)(reader->current->operands + 2);
    if (word_at(reader, 0) != SpvExecutionModelKernel || !*name)
        reject(reader, "'%s' must be a kernel with a name of its own", name);
    check_signature(reader, id);
    const char *symbol = unreserved_name(reader, name);
    LLVMValueRef kernel = wrap_in_kernel(reader, function_of(reader, id), symbol);
    if (symbol != name)
        function_set_text(kernel, MARK_NAME, name);
    describe_parameters(reader, kernel, &entity_of(reader, id)->parameters);
    if (reader->options->needs_uniform_groups)
        function_set_text(kernel, "uniform-work-group-size", "true");
    for (unsigned i = 0; i < execution_modes->count; i++) {
        reader->current = execution_modes->items[i];
        if (word_at(reader, 0) == id)
            apply_execution_mode(reader, kernel);
    }
}
