#include "compiler/unit/kept.h"
#include "abi/check.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include "compiler/bridge/module.h"
#include "compiler/support/emit.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MAX_FORMULA_DEPTH = 6 };

static LLVMValueRef owner_of(LLVMValueRef subject, LLVMAttributeIndex *index)
{
    *index = LLVMAttributeFunctionIndex;
    if (!LLVMIsAArgument(subject))
        return subject;
    LLVMValueRef function = LLVMGetParamParent(subject);
    for (*index = 1; LLVMGetParam(function, *index - 1) != subject;)
        ++*index;
    return function;
}

bool has_fact(LLVMValueRef subject, const char *fact)
{
    LLVMAttributeIndex index;
    LLVMValueRef function = owner_of(subject, &index);
    return LLVMGetStringAttributeAtIndex(function, index, fact, strlen(fact));
}

void set_fact(LLVMValueRef subject, const char *fact, bool holds)
{
    LLVMAttributeIndex index;
    LLVMValueRef function = owner_of(subject, &index);
    if (holds)
        LLVMAddAttributeAtIndex(
            function, index,
            LLVMCreateStringAttribute(LLVMGetValueContext(function), fact, strlen(fact), "", 0));
    else
        LLVMRemoveStringAttributeAtIndex(function, index, fact, strlen(fact));
}

bool may_keep_calls(const struct unit *unit)
{
    return !(unit->request->checks & CHECKS_IN_KERNELS) && !(unit->info->flags & KERNEL_UNOPTIMIZED);
}

void set_kept(LLVMValueRef function, bool stays)
{
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("alwaysinline"));
    set_fact(function, FACT_KEPT, stays);
    if (stays)
        ir_add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
    else
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("noinline"));
}

bool kept_forbids(LLVMValueRef instruction)
{
    return LLVMIsAtomic(instruction) || ir_is_volatile(instruction) || ir_calls(instruction, CALL_BARRIER) ||
           is_cross_lane(instruction) || ir_calls(instruction, CALL_GROUP_SCRATCH);
}

LLVMValueRef kept_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee =
        LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return callee && is_kept(callee) ? callee : NULL;
}

static void list_after_callees(struct list *ordered, struct map *seen, LLVMValueRef function)
{
    if (!map_add(seen, function))
        return;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (kept_callee(instruction))
                list_after_callees(ordered, seen, kept_callee(instruction));
    list_push(ordered, function);
}

struct list kept_functions(struct unit *unit)
{
    struct list ordered = {.arena = unit->arena}, called = ordered;
    struct map seen = {.arena = unit->arena};
    FOR_EACH_FUNCTION(function, unit->module)
        if (is_kept(function))
            list_after_callees(&ordered, &seen, function);
    for (unsigned i = ordered.count; i-- > 0;)
        if (!LLVMGetFirstUse(ordered.items[i])) {
            LLVMDeleteFunction(ordered.items[i]);
            ordered.items[i] = NULL;
        }
    for (unsigned i = 0; i < ordered.count; i++)
        if (ordered.items[i])
            list_push(&called, ordered.items[i]);
    return called;
}

struct list kept_functions_and_kernel(struct unit *unit)
{
    struct list functions = kept_functions(unit);
    list_push(&functions, unit->kernel);
    return functions;
}

struct list kept_and_kernel_instructions(struct unit *unit)
{
    struct list functions = kept_functions_and_kernel(unit), instructions = {.arena = unit->arena};
    for (unsigned i = 0; i < functions.count; i++)
        FOR_EACH_BLOCK(block, functions.items[i])
            FOR_EACH_INSTRUCTION(instruction, block)
                list_push(&instructions, instruction);
    return instructions;
}

unsigned kept_argument_index(LLVMUseRef use)
{
    unsigned index = 0;
    while (LLVMGetOperandUse(LLVMGetUser(use), index) != use)
        index++;
    return index;
}

struct list kept_calls_of(struct arena *arena, LLVMValueRef function)
{
    struct list calls = {.arena = arena};
    FOR_EACH_USE(use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            list_push(&calls, LLVMGetUser(use));
    return calls;
}

void kept_drop_parameter_attributes(struct unit *unit, LLVMValueRef function)
{
    struct list calls = kept_calls_of(unit->arena, function);
    bridge_drop_parameter_attributes(function);
    for (unsigned i = 0; i < calls.count; i++)
        bridge_drop_parameter_attributes(calls.items[i]);
}

LLVMValueRef kept_add_parameters(struct unit *unit, LLVMValueRef function, const LLVMTypeRef *types,
                                 unsigned count)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned own = LLVMCountParams(function);
    LLVMTypeRef *all = ARENA_NEW(unit->arena, LLVMTypeRef, own + count);
    LLVMGetParamTypes(type, all);
    memcpy(all + own, types, count * sizeof *types);
    LLVMValueRef longer = LLVMAddFunction(unit->module, ir_name(function),
                                          LLVMFunctionType(LLVMGetReturnType(type), all, own + count, false));
    LLVMSetLinkage(longer, LLVMInternalLinkage);
    set_kept(longer, true);
    LLVMSetSubprogram(longer, LLVMGetSubprogram(function));
    LLVMSetSubprogram(function, NULL);
    bridge_move_body(function, longer);
    for (unsigned i = 0; i < own; i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), LLVMGetParam(longer, i));
    return longer;
}

void kept_position_at_start(struct unit *unit, LLVMValueRef function)
{
    LLVMValueRef place = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(place))
        place = LLVMGetNextInstruction(place);
    LLVMPositionBuilderBefore(unit->builder, place);
}

static bool is_same_anywhere(const struct unit *unit, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return !bridge_has_side_effects(instruction) &&
               ir_calls(bridge_strip_offsets(unit->module, LLVMGetOperand(instruction, 0), &(int64_t){0}),
                        CALL_LAUNCH);
    if (LLVMIsACallInst(instruction))
        return ir_calls_prefix(instruction, INTRINSIC_PREFIX) && !is_cross_lane(instruction) &&
               !bridge_has_side_effects(instruction) && !bridge_reads_memory(instruction);
    return LLVMIsACastInst(instruction) || LLVMIsAGetElementPtrInst(instruction) ||
           (LLVMIsABinaryOperator(instruction) && ir_is_integer(LLVMTypeOf(instruction)));
}

static bool is_same_formula(const struct unit *unit, LLVMValueRef a, LLVMValueRef b, unsigned depth)
{
    if (!LLVMIsAInstruction(a) || !LLVMIsAInstruction(b))
        return a == b && LLVMIsAConstant(a);
    if (!depth || !is_same_anywhere(unit, a) || !bridge_is_same_operation(a, b))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(a); i++)
        if (!is_same_formula(unit, LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth - 1))
            return false;
    return true;
}

bool kept_is_same_formula(const struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    return is_same_formula(unit, a, b, MAX_FORMULA_DEPTH);
}

LLVMValueRef kept_build_formula(struct unit *unit, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return value;
    LLVMValueRef clone = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(clone, i, kept_build_formula(unit, LLVMGetOperand(value, i)));
    bridge_drop_facts(clone);
    LLVMInstructionSetDebugLoc(clone, NULL);
    LLVMInsertIntoBuilder(unit->builder, clone);
    return clone;
}

bool takes_pointer(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (ir_is_pointer(LLVMTypeOf(LLVMGetParam(function, i))))
            return true;
    return false;
}
