/* Functions, their linkage, and the control flow inside them. Each label is exactly one basic block. */
#include "compiler/program/limits.h"
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/lines.h"
#include "compiler/spirv/translate.h"
#include <string.h>

static const struct instruction *instruction_at(struct reader *reader, unsigned position)
{
    if (position >= reader->parsed.instructions.count)
        reject(reader, "the function has no end");
    return reader->parsed.instructions.items[position];
}

const char *unreserved_name(struct reader *reader, const char *name)
{
    return has_prefix(name, "llvm.") || has_prefix(name, "weft.") ? job_format(reader->job, "spirv.%s", name)
                                                                  : name;
}

void set_linkage(struct reader *reader, uint32_t id, LLVMValueRef global)
{
    const uint32_t *linkage = find_decoration(reader, id, SpvDecorationLinkageAttributes);
    const char *name = unreserved_name(
        reader, linkage ? (const char *)linkage
                        : job_format(reader->job, "%s.%u", entity_of(reader, id)->name ?: "", id));
    LLVMSetValueName2(global, name, strlen(name));
    if (linkage && strcmp(ir_name(global), name) != 0)
        reject(reader, "the name '%s' is taken", name);
    if (!linkage)
        LLVMSetLinkage(global, LLVMInternalLinkage);
    else if (linkage[string_words(linkage)] == SpvLinkageTypeLinkOnceODR)
        LLVMSetLinkage(global, LLVMWeakODRLinkage);
    else if (linkage[string_words(linkage)] == SpvLinkageTypeImport && LLVMIsAGlobalVariable(global))
        LLVMSetInitializer(global, NULL);
}

static void add_parameter_attributes(struct reader *reader, LLVMValueRef function, unsigned index,
                                     const struct instruction *parameter)
{
    const struct type *type = type_of(reader, parameter->type);
    if (kind_of(type) != SpvOpTypePointer ||
        !has_parameter_attribute(reader, parameter->result, SpvFunctionParameterAttributeByVal))
        return;
    LLVMAddAttributeAtIndex(function, index + 1,
                            LLVMCreateTypeAttribute(reader->context, ir_attribute_kind("byval"),
                                                    stored_type(reader, type->element)));
    uint32_t alignment = stated_alignment(reader, parameter->result);
    if (alignment > MAX_VARIABLE_ALIGNMENT)
        reject(reader, "a parameter can be aligned to at most %d bytes", MAX_VARIABLE_ALIGNMENT);
    if (alignment)
        ir_add_attribute(function, index + 1, "align", alignment);
}

void declare_function(struct reader *reader, unsigned position)
{
    const struct type *type = type_of(reader, word_at(reader, 1));
    if (kind_of(type) != SpvOpTypeFunction)
        reject(reader, "%%%u is not a function type", word_at(reader, 1));
    struct entity *entity = entity_of(reader, reader->current->result);
    LLVMValueRef function = entity->value = LLVMAddFunction(reader->module, "", type->llvm);
    ir_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    ir_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    set_linkage(reader, reader->current->result, function);
    entity->parameters.arena = reader->job->arena;
    while (entity->parameters.count < LLVMCountParams(function)) {
        const struct instruction *parameter = instruction_at(reader, ++position);
        unsigned index = entity->parameters.count;
        if (parameter->opcode != SpvOpFunctionParameter ||
            type_of(reader, parameter->type)->llvm != LLVMTypeOf(LLVMGetParam(function, index)))
            reject(reader, "the parameters do not fit the function's type");
        list_push(&entity->parameters, (void *)parameter);
        entity_of(reader, parameter->result)->value = LLVMGetParam(function, index);
        entity_of(reader, parameter->result)->owner = function;
        add_parameter_attributes(reader, function, index, parameter);
    }
}

LLVMValueRef function_of(struct reader *reader, uint32_t id)
{
    if (definition_of(reader, id)->opcode != SpvOpFunction || !entity_of(reader, id)->value)
        reject(reader, "%%%u is not a function", id);
    return entity_of(reader, id)->value;
}

static LLVMBasicBlockRef block_of(struct reader *reader, uint32_t id)
{
    LLVMBasicBlockRef block = entity_of(reader, id)->block;
    if (!block || LLVMGetBasicBlockParent(block) != reader->function)
        reject(reader, "%%%u is not a label of this function", id);
    return block;
}

static LLVMBasicBlockRef block_at(struct reader *reader, unsigned index)
{
    return block_of(reader, word_at(reader, index));
}

/* LLVM wants a value for each edge, and SPIR-V has one for each block, which some producers repeat. */
static void complete_phi(struct reader *reader)
{
    LLVMValueRef phi = entity_of(reader, reader->current->result)->value;
    struct map parents = {.arena = reader->job->arena};
    for (unsigned i = 0; i + 1 < reader->current->count; i += 2) {
        LLVMValueRef value = llvm_at(reader, i);
        LLVMBasicBlockRef from = block_at(reader, i + 1);
        LLVMValueRef branch = map_add(&parents, from) ? LLVMGetBasicBlockTerminator(from) : NULL;
        for (unsigned k = 0; branch && k < LLVMGetNumSuccessors(branch); k++)
            if (LLVMGetSuccessor(branch, k) == LLVMGetInstructionParent(phi))
                LLVMAddIncoming(phi, &value, &from, 1);
    }
}

static bool has_no_effect(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpLoopMerge:
    case SpvOpLoopControlINTEL:
    case SpvOpSelectionMerge:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
    case SpvOpAssumeTrueKHR:
        return true;
    default:
        return false;
    }
}

static void keep_for_findings(struct reader *reader, LLVMValueRef value, LLVMBasicBlockRef block,
                              LLVMValueRef last)
{
    if (reader->current->line)
        lines_mark(reader->current->line, block, last);
    const char *name = LLVMIsAAllocaInst(value) ? entity_of(reader, reader->current->result)->name : NULL;
    if (name)
        LLVMSetValueName2(value, name, strlen(name));
}

static void read_body_instruction(struct reader *reader)
{
    uint32_t result = reader->current->result;
    if (has_no_effect(reader))
        return;
    LLVMBasicBlockRef block = LLVMGetInsertBlock(reader->builder);
    LLVMValueRef last = LLVMGetLastInstruction(block), value = translate_instruction(reader);
    if (reader->request->keeps_names)
        keep_for_findings(reader, value, block, last);
    if (result && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVoidTypeKind) {
        entity_of(reader, result)->value = value;
        entity_of(reader, result)->owner = reader->function;
    }
}

/* `label` is a place in the list of instructions. Returns the block's terminator, or NULL. */
static LLVMValueRef read_block(struct reader *reader, LLVMBasicBlockRef block,
                               const struct instruction **label)
{
    LLVMPositionBuilderAtEnd(reader->builder, block);
    while ((reader->current = *++label)->opcode != SpvOpLabel && reader->current->opcode != SpvOpFunctionEnd)
        read_body_instruction(reader);
    return LLVMGetBasicBlockTerminator(block);
}

/* Some producers put a block before the one that dominates it. Following the branches meets every definition
 * before its uses, whatever the order. `unread` leads from each block to its label. */
static void read_blocks_from(struct reader *reader, LLVMBasicBlockRef first, struct map *unread)
{
    struct list pending = {.arena = reader->job->arena};
    for (LLVMBasicBlockRef block = first; block; block = list_pop(&pending)) {
        const struct instruction **label = map_get(unread, block);
        map_put(unread, block, NULL);
        LLVMValueRef branch = label ? read_block(reader, block, label) : NULL;
        for (unsigned i = 0; branch && i < LLVMGetNumSuccessors(branch); i++)
            list_push(&pending, LLVMGetSuccessor(branch, i));
    }
}

unsigned define_function(struct reader *reader, unsigned position)
{
    LLVMValueRef function = reader->function = function_of(reader, reader->current->result);
    struct map unread = {.arena = reader->job->arena};
    unsigned end = position + 1;
    for (; instruction_at(reader, end)->opcode != SpvOpFunctionEnd; end++) {
        reader->current = instruction_at(reader, end);
        if (reader->current->opcode != SpvOpLabel) {
            if (!unread.count && reader->current->opcode != SpvOpFunctionParameter)
                reject(reader, "it lies outside any block");
            continue;
        }
        LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(reader->context, function, "");
        entity_of(reader, reader->current->result)->block = block;
        map_put(&unread, block, (void *)&reader->parsed.instructions.items[end]);
    }
    LLVMBasicBlockRef first = LLVMGetFirstBasicBlock(function);
    if (!first)
        return end;

    /* A block before the first holds the variables. */
    LLVMPositionBuilderAtEnd(reader->builder, LLVMInsertBasicBlockInContext(reader->context, first, ""));
    LLVMBuildBr(reader->builder, first);
    FOR_EACH_BLOCK(block, function)
        read_blocks_from(reader, block, &unread);
    for (unsigned i = position + 1; i < end; i++) {
        reader->current = instruction_at(reader, i);
        SpvOp opcode = reader->current->opcode;
        if (opcode == SpvOpPhi)
            complete_phi(reader);
        if (opcode == SpvOpFunctionParameter || opcode == SpvOpFunctionCall)
            check_whole_value(reader, result_type(reader));
    }
    reader->current = instruction_at(reader, position);
    keep_large_values_in_memory(reader);
    return end;
}

static LLVMValueRef build_switch(struct reader *reader)
{
    struct value selector = value_at(reader, 0);
    if (kind_of(selector.type) != SpvOpTypeInt)
        reject(reader, "the selector must be an integer");
    unsigned bits = LLVMGetIntTypeWidth(selector.type->llvm);
    unsigned words = bits > 32 ? 2 : 1;
    LLVMValueRef branch = LLVMBuildSwitch(reader->builder, selector.llvm, block_at(reader, 1), 0);
    for (unsigned i = 2; i < reader->current->count; i += words + 1) {
        uint64_t literal = word_at(reader, i) | (words > 1 ? (uint64_t)word_at(reader, i + 1) << 32 : 0);
        LLVMAddCase(branch, integer(reader, bits, literal), block_at(reader, i + words));
    }
    return branch;
}

#define ASSERTION_FAILURE "__devicelib_assert_fail"

/* DPC++ links in a stand-in that says nothing, which a device with cl_intel_devicelib_assert replaces. */
static bool is_assertion_failure(LLVMValueRef function)
{
    return strcmp(ir_name(function), ASSERTION_FAILURE) == 0 ||
           has_prefix(ir_name(function), ASSERTION_FAILURE ".");
}

static LLVMValueRef build_call(struct reader *reader)
{
    LLVMValueRef callee = function_of(reader, word_at(reader, 0));
    unsigned count = LLVMCountParams(callee);
    require(reader, reader->current->count == count + 1);
    LLVMValueRef *arguments = ARENA_NEW(reader->job->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = llvm_at(reader, i + 1);
    if (is_assertion_failure(callee))
        return call_plain(reader, ASSERTION_FAILURE, result_type(reader), arguments, count);
    return LLVMBuildCall2(reader->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

LLVMValueRef translate_control(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpPhi:
        return LLVMBuildPhi(reader->builder, sized(reader, type_of(reader, reader->current->type)), "");
    case SpvOpBranch:
        return LLVMBuildBr(reader->builder, block_at(reader, 0));
    case SpvOpBranchConditional:
        return LLVMBuildCondBr(reader->builder, llvm_at(reader, 0), block_at(reader, 1), block_at(reader, 2));
    case SpvOpSwitch:
        return build_switch(reader);
    case SpvOpReturn:
        return LLVMBuildRetVoid(reader->builder);
    case SpvOpReturnValue:
        return LLVMBuildRet(reader->builder, llvm_at(reader, 0));
    case SpvOpUnreachable:
        return LLVMBuildUnreachable(reader->builder);
    case SpvOpFunctionCall:
        return build_call(reader);
    default:
        return NULL;
    }
}
