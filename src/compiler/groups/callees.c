/* Finishes the kept functions. `versions` vectorizes those that the regions call, and those that these call
 * in turn. `context` hands each the variables of the entry function that it needs:
 *
 *     define @f(%x) { __weft_position(0) }  ->  define @f(%x, %position),  call @f(%x, __weft_position(0))
 *
 * Needs: every region vectorized.
 * Leaves: after `context`, no stand-in outside the regions, and no function that is not called. */
#include "compiler/analysis/flow.h"
#include "compiler/bridge/edit.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/kept.h"
#include "compiler/vectorize/calls.h"
#include "compiler/vectorize/vectorize.h"
#include <llvm-c/DebugInfo.h>

/* A mask is one more argument, on which the inactive work-items return at once. */
static LLVMValueRef copy_with_mask(struct unit *unit, LLVMValueRef original)
{
    LLVMTypeRef truth = LLVMInt1TypeInContext(unit->context);
    LLVMValueRef copy = bridge_clone_function(original);
    LLVMValueRef function = kept_add_parameters(unit, copy, &truth, 1);
    LLVMDeleteFunction(copy);
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderAtEnd(unit->builder, LLVMInsertBasicBlockInContext(unit->context, body, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMBasicBlockRef inactive = ir_add_block(unit->builder);
    LLVMBuildCondBr(unit->builder, LLVMGetLastParam(function), body, inactive);
    LLVMPositionBuilderAtEnd(unit->builder, inactive);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBuildRet(unit->builder, ir_is_void(result) ? NULL : LLVMGetPoison(result));
    return function;
}

bool build_versions(struct unit *unit)
{
    for (const struct version *version; (version = list_pop(&unit->plan->unbuilt_versions));) {
        LLVMValueRef scalar = version->is_masked ? copy_with_mask(unit, version->original)
                                                 : bridge_clone_function(version->original);
        if (!flow_prepare(unit, scalar))
            return false;
        vectorize_version(unit, scalar, version);
        LLVMDeleteFunction(scalar);
        LLVMSetLinkage(version->function, LLVMInternalLinkage);
        if (!unit_run_function_passes(unit, version->function, "mem2reg"))
            return false;
    }
    return true;
}

/* Leaves a constant as the first operand of each stand-in, and none that matters besides. */
static void take_out_offset(struct unit *unit, LLVMValueRef local_memory)
{
    LLVMValueRef offset = LLVMGetOperand(local_memory, 1);
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(local_memory));
    LLVMValueRef address = ir_build_offset(unit->builder, local_memory, offset);
    LLVMReplaceAllUsesWith(local_memory, address);
    LLVMSetOperand(address, 0, local_memory);
    LLVMSetOperand(local_memory, 1, LLVMConstNull(LLVMTypeOf(offset)));
}

/* One call of each stand-in that the function has, with the others replaced by that one. */
static struct list merge_stand_ins(struct unit *unit, LLVMValueRef function)
{
    struct list instructions = ir_instructions(unit->arena, function), distinct = {.arena = unit->arena};
    struct map by_name = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef call = instructions.items[i];
        if (ir_calls(call, CALL_ITEM) || ir_calls(call, CALL_ITEM_COUNT)) { /* in code for one work-item */
            ir_replace(call, ir_integer(LLVMTypeOf(call), ir_calls(call, CALL_ITEM_COUNT)));
        } else if (is_stand_in(call) && LLVMIsDeclaration(LLVMGetCalledValue(call))) {
            if (ir_calls(call, CALL_LOCAL_MEMORY))
                take_out_offset(unit, call);
            if (!map_get(&by_name, LLVMGetCalledValue(call))) {
                struct map *by_operand = ARENA_NEW(unit->arena, struct map, 1);
                by_operand->arena = unit->arena;
                map_put(&by_name, LLVMGetCalledValue(call), by_operand);
            }
            struct map *by_operand = map_get(&by_name, LLVMGetCalledValue(call));
            if (map_get(by_operand, LLVMGetOperand(call, 0))) {
                ir_replace(call, map_get(by_operand, LLVMGetOperand(call, 0)));
            } else {
                map_put(by_operand, LLVMGetOperand(call, 0), call);
                list_push(&distinct, call);
            }
        }
    }
    return distinct;
}

static void redirect_call(struct unit *unit, LLVMValueRef call, LLVMValueRef longer,
                          const struct list *stand_ins)
{
    unsigned own = LLVMGetNumArgOperands(call), count = own + stand_ins->count;
    LLVMValueRef *arguments = ARENA_NEW(unit->arena, LLVMValueRef, count);
    LLVMPositionBuilderBefore(unit->builder, call);
    for (unsigned i = 0; i < count; i++)
        arguments[i] =
            i < own ? LLVMGetOperand(call, i) : kept_build_formula(unit, stand_ins->items[i - own]);
    ir_replace(call,
               LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(longer), longer, arguments, count, ""));
}

static void pass_stand_ins(struct unit *unit, LLVMValueRef function)
{
    struct list stand_ins = merge_stand_ins(unit, function);
    if (!stand_ins.count)
        return;
    LLVMTypeRef *types = ARENA_NEW(unit->arena, LLVMTypeRef, stand_ins.count);
    for (unsigned i = 0; i < stand_ins.count; i++)
        types[i] = LLVMTypeOf(stand_ins.items[i]);
    LLVMValueRef longer = kept_add_parameters(unit, function, types, stand_ins.count);
    struct list calls = kept_calls_of(unit->arena, function);
    for (unsigned i = 0; i < calls.count; i++)
        redirect_call(unit, calls.items[i], longer, &stand_ins);
    for (unsigned i = 0; i < stand_ins.count; i++)
        ir_replace(stand_ins.items[i], LLVMGetParam(longer, LLVMCountParams(function) + i));
    LLVMDeleteFunction(function);
}

bool pass_context(struct unit *unit)
{
    struct list functions = kept_functions(unit);
    for (unsigned i = 0; i < functions.count; i++)
        pass_stand_ins(unit, functions.items[i]);
    return true;
}
