/* Gives the kernel its arguments and variables from the launch record.
 *
 * Needs: everything inlined that is not kept.
 * Leaves: a kernel without parameters. Its entry block loads them from __weft_launch(), but for
 *     a buffer         ptr addrspace(N) @__weft_buffer.pN(i32 argument)
 *     local memory     ptr addrspace(3) @__weft_local_memory(i32 id, i64 offset)
 * where `id` is an argument's index, or a greater number for each variable. */
#include "compiler/bridge/module.h"
#include "compiler/lower/passes.h"
#include "compiler/program/module.h"
#include "compiler/program/variables.h"
#include "compiler/support/emit.h"
#include "compiler/unit/kept.h"
#include <string.h>

static LLVMValueRef call_pure(struct unit *unit, const char *name, unsigned space, LLVMValueRef *arguments,
                              unsigned count)
{
    return ir_build_pure_call(unit->builder, name, LLVMPointerTypeInContext(unit->context, space), arguments,
                              count);
}

static LLVMValueRef record_address(struct unit *unit, uint64_t offset)
{
    LLVMValueRef record = call_pure(unit, CALL_LAUNCH, SPACE_CONSTANT, NULL, 0);
    return ir_build_offset(unit->builder, record, ir_int64(unit->context, offset));
}

static LLVMValueRef load_record(struct unit *unit, LLVMTypeRef type, uint64_t offset)
{
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, record_address(unit, offset), "");
    return ir_mark(load, "noundef");
}

static LLVMValueRef local_memory(struct unit *unit, unsigned id, LLVMValueRef offset)
{
    return call_pure(unit, CALL_LOCAL_MEMORY, SPACE_LOCAL,
                     (LLVMValueRef[]){ir_int32(unit->context, id), offset}, 2);
}

static bool is_only_read(LLVMValueRef pointer)
{
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool reads = LLVMIsALoadInst(user) || (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != pointer);
        if (kept_callee(user))
            reads = is_only_read(LLVMGetParam(kept_callee(user), kept_argument_index(use)));
        if (!reads && !(LLVMIsAGetElementPtrInst(user) && is_only_read(user)))
            return false;
    }
    return true;
}

/* Each work-item may change its own copy. */
static LLVMValueRef bind_struct(struct unit *unit, LLVMValueRef kernel, unsigned index,
                                const struct argument_info *argument)
{
    LLVMValueRef parameter = LLVMGetParam(kernel, index);
    LLVMValueRef source = record_address(unit, argument->offset);
    LLVMAttributeRef stated = parameter_attribute(kernel, index, "align");
    unsigned alignment = stated ? LLVMGetEnumAttributeValue(stated) : 1;
    if (is_only_read(parameter) && alignment <= LAUNCH_ALIGNMENT)
        return LLVMBuildPointerCast(unit->builder, source, LLVMTypeOf(parameter), "");
    LLVMValueRef copy = ir_build_variable(
        unit->builder, LLVMGetTypeAttributeValue(parameter_attribute(kernel, index, "byval")));
    if (alignment > LLVMGetAlignment(copy))
        LLVMSetAlignment(copy, alignment);
    LLVMBuildMemCpy(unit->builder, copy, alignment, source, 4, ir_int64(unit->context, argument->size));
    return LLVMBuildPointerCast(unit->builder, copy, LLVMTypeOf(parameter), "");
}

/* What a block has captured never changes, whatever its kernel stores. */
static void mark_invariant(struct unit *unit, LLVMValueRef pointer)
{
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user))
            ir_set_metadata(user, "invariant.load", LLVMMDNodeInContext(unit->context, NULL, 0));
        else if (LLVMIsAGetElementPtrInst(user))
            mark_invariant(unit, user);
    }
}

static LLVMValueRef bind_argument(struct unit *unit, LLVMValueRef kernel, unsigned index)
{
    const struct argument_info *argument =
        (const struct argument_info *)info_at(unit->request->program, unit->info->arguments) + index;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef number = ir_int32(unit->context, index);
    switch (argument->kind) {
    case ARGUMENT_GLOBAL:
        return build_handle_cast(unit->builder, call_pure(unit, CALL_BUFFER "p1", SPACE_GLOBAL, &number, 1),
                                 type);
    case ARGUMENT_CONSTANT:
        return call_pure(unit, CALL_BUFFER "p2", SPACE_CONSTANT, &number, 1);
    case ARGUMENT_LOCAL:
        return local_memory(unit, index, load_record(unit, word, argument->offset));
    case ARGUMENT_IMAGE:
        return build_handle_cast(unit->builder, record_address(unit, argument->offset), type);
    case ARGUMENT_BLOCK:
        mark_invariant(unit, LLVMGetParam(kernel, index));
        return load_record(unit, type, argument->offset);
    case ARGUMENT_SAMPLER:
        return build_handle_cast(unit->builder, load_record(unit, word, argument->offset), type);
    default:
        return parameter_attribute(kernel, index, "byval") ? bind_struct(unit, kernel, index, argument)
                                                           : load_record(unit, type, argument->offset);
    }
}

/* A kept function computes the address for itself. */
static void replace_variable(struct unit *unit, LLVMValueRef variable, LLVMValueRef address)
{
    LLVMValueRef position = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(unit->builder));
    struct map copies = {.arena = unit->arena};
    struct list users = {.arena = unit->arena};
    bridge_expand_constant_users(variable);
    FOR_EACH_USE(use, variable)
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            list_push(&users, LLVMGetUser(use));
    for (LLVMValueRef user; (user = list_pop(&users));) {
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        if (is_kept(function) && !map_get(&copies, function)) {
            kept_position_at_start(unit, function);
            map_put(&copies, function, kept_build_formula(unit, address));
        }
        for (int i = 0; is_kept(function) && i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == variable)
                LLVMSetOperand(user, i, map_get(&copies, function));
    }
    LLVMReplaceAllUsesWith(variable, address);
    LLVMDeleteGlobal(variable);
    LLVMPositionBuilderBefore(unit->builder, position);
}

static void bind_variables(struct unit *unit)
{
    struct variable_layout layout = lay_out_local_memory(unit->arena, unit->module, NULL);
    for (unsigned i = 0; i < layout.places.count; i++) {
        const struct placed_variable *placed = layout.places.items[i];
        replace_variable(
            unit, placed->variable,
            local_memory(unit, unit->info->argument_count + i, ir_int64(unit->context, placed->offset)));
    }
    LLVMValueRef image = LLVMGetNamedGlobal(unit->module, PROGRAM_DATA_SYMBOL);
    if (image)
        replace_variable(unit, image,
                         load_record(unit, LLVMTypeOf(image), offsetof(struct launch, program_data)));
}

bool bind_arguments(struct unit *unit)
{
    LLVMValueRef old = unit->kernel;
    const char *name = job_format(unit->job, "%s", ir_name(old));
    LLVMSetValueName2(old, "", 0);
    unit->kernel = LLVMAddFunction(unit->module, name,
                                   LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false));
    ir_add_attribute(unit->kernel, LLVMAttributeFunctionIndex, "nounwind", 0);
    ir_add_attribute(unit->kernel, LLVMAttributeFunctionIndex, "convergent", 0);

    /* A block of its own keeps the bindings before whatever the expansion of constants adds. */
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(old);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(unit->context, unit->kernel, "entry");
    bridge_move_body(old, unit->kernel);
    LLVMPositionBuilderAtEnd(unit->builder, entry);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMPositionBuilderBefore(unit->builder, LLVMBuildBr(unit->builder, body));
    for (unsigned i = 0; i < LLVMCountParams(old); i++)
        if (LLVMGetFirstUse(LLVMGetParam(old, i)))
            LLVMReplaceAllUsesWith(LLVMGetParam(old, i), bind_argument(unit, old, i));
    bind_variables(unit);
    LLVMDeleteFunction(old);
    bridge_merge_into_predecessor(body);
    return true;
}
