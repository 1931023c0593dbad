/* Tells each kept function what all its calls agree on, from the kernel down.
 *
 *     `shared-arguments`   f(id, 3), f(id, 4)            the first parameter becomes id
 *     `trace-pointers`     f(buffer + i), f(buffer + j)  the parameter p becomes buffer + (p - buffer)
 *                          f(&a[i]), f(&b)               p has FACT_PRIVATE, and perhaps FACT_DISTINCT
 *
 * Needs: `shared-arguments` comes before `specialize`, and `trace-pointers` after it and before any attribute
 * says which memory a function touches.
 * Precondition: it holds at every call. What the callee computes for itself is the same anywhere in a
 * work-item.
 */
#include "compiler/analysis/objects.h"
#include "compiler/optimize/passes.h"
#include "compiler/unit/kept.h"

static void for_each_parameter(struct unit *unit,
                               void (*visit)(struct unit *, const struct list *calls, unsigned index))
{
    struct list functions = kept_functions(unit);
    for (LLVMValueRef function; (function = list_pop(&functions));) {
        struct list calls = kept_calls_of(unit->arena, function);
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            visit(unit, &calls, i);
    }
}

static void share_argument(struct unit *unit, const struct list *calls, unsigned index)
{
    LLVMValueRef function = kept_callee(calls->items[0]), first = LLVMGetOperand(calls->items[0], index);
    for (unsigned i = 0; i < calls->count; i++)
        if (!kept_is_same_formula(unit, first, LLVMGetOperand(calls->items[i], index)))
            return;
    kept_position_at_start(unit, function);
    LLVMReplaceAllUsesWith(LLVMGetParam(function, index), kept_build_formula(unit, first));
    for (unsigned i = 0; i < calls->count; i++)
        LLVMSetOperand(calls->items[i], index, LLVMConstNull(LLVMTypeOf(first)));
}

bool share_arguments(struct unit *unit)
{
    for_each_parameter(unit, share_argument);
    return true;
}

static void count_from_root(struct unit *unit, LLVMValueRef parameter, LLVMValueRef model)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    kept_position_at_start(unit, LLVMGetParamParent(parameter));
    LLVMValueRef root = kept_build_formula(unit, model),
                 address = LLVMBuildPtrToInt(builder, parameter, word, "");
    LLVMValueRef offset = LLVMBuildSub(builder, address, LLVMBuildPtrToInt(builder, root, word, ""), "");
    LLVMReplaceAllUsesWith(parameter, LLVMBuildPointerCast(builder, ir_build_offset(builder, root, offset),
                                                           LLVMTypeOf(parameter), ""));
    LLVMSetOperand(address, 0, parameter);
}

/* An argument of unknown origin does not count, since nothing is then said of that parameter. */
static bool overlaps_other_argument(const struct unit *unit, LLVMValueRef call, unsigned index,
                                    const struct object *object)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (i == index || !ir_is_pointer(LLVMTypeOf(LLVMGetOperand(call, i))))
            continue;
        struct object other = object_of(unit, LLVMGetOperand(call, i));
        if (other.kind == OBJECT_PRIVATE && objects_may_overlap(object, &other))
            return true;
    }
    return false;
}

static void trace_pointer(struct unit *unit, const struct list *calls, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(kept_callee(calls->items[0]), index);
    if (!ir_is_pointer(LLVMTypeOf(parameter)) || !LLVMGetFirstUse(parameter))
        return;
    LLVMValueRef root = object_of(unit, LLVMGetOperand(calls->items[0], index)).root;
    bool has_one_root = root, is_private = true, is_distinct = true;
    for (unsigned i = 0; i < calls->count; i++) {
        struct object object = object_of(unit, LLVMGetOperand(calls->items[i], index));
        has_one_root = has_one_root && object.root && kept_is_same_formula(unit, root, object.root);
        is_private &= object.kind == OBJECT_PRIVATE;
        is_distinct =
            is_distinct && is_private && !overlaps_other_argument(unit, calls->items[i], index, &object);
    }
    set_fact(parameter, FACT_PRIVATE, is_private);
    set_fact(parameter, FACT_DISTINCT, is_distinct);
    if (has_one_root)
        count_from_root(unit, parameter, root);
}

bool trace_pointers(struct unit *unit)
{
    for_each_parameter(unit, trace_pointer);
    return true;
}
