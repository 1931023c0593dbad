#include "compiler/vectorize/guesses.h"
#include "compiler/analysis/shape_algebra.h"
#include "compiler/analysis/shape_rules.h"
#include "compiler/bridge/edit.h"
#include "compiler/vectorize/wide/lanes.h"

static void record_test(struct widener *widener, LLVMValueRef instruction, LLVMValueRef base,
                        LLVMValueRef holds)
{
    struct wide *wide = map_get(&widener->values, instruction);
    wide->base = base;
    wide->holds = LLVMBuildFreeze(widener->builder, holds, "");
    if (shape_of(widener->shapes, instruction)->kind != SHAPE_GUESSED)
        widener->assumed = LLVMBuildAnd(widener->builder, widener->assumed, wide->holds, "");
}

void guess_test_by_lanes(struct widener *widener, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = widener->builder;
    const struct wide *wide = map_get(&widener->values, instruction);
    /* The first item of a clamp is often the one that is clamped, and inactive. */
    LLVMValueRef unclamped = shape_clamped_operand(widener->shapes, instruction);
    LLVMValueRef base = LLVMBuildFreeze(
        builder, unclamped ? wide_base(widener, unclamped) : lanes_extract(builder, wide->vectors.at[0], 0),
        "");
    struct vectors misses = wide_spread(widener, base, shape_of(widener->shapes, instruction));
    for (unsigned v = 0; v < widener->vectors; v++) {
        LLVMValueRef differs = LLVMBuildICmp(builder, LLVMIntNE, misses.at[v], wide->vectors.at[v], "");
        misses.at[v] = mask_where(builder, widener->mask.at[v], differs);
    }
    record_test(widener, instruction, base,
                LLVMBuildNot(builder, masks_any(builder, misses.at, widener->vectors), ""));
}

/* How an instruction reads the operand whose range decides. In that order, the distance between its result
 * and the guess changes in one direction only, so a guess that holds at both ends holds between them. */
enum order { ORDER_NONE, ORDER_SIGNED, ORDER_UNSIGNED, ORDER_EQUALITY };

static enum order order_of(LLVMValueRef instruction, unsigned operand)
{
    if (ir_calls_prefix(instruction, "llvm.smin.") || ir_calls_prefix(instruction, "llvm.smax."))
        return ORDER_SIGNED;
    if (ir_calls_prefix(instruction, "llvm.umin.") || ir_calls_prefix(instruction, "llvm.umax."))
        return ORDER_UNSIGNED;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMICmp: {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
        return predicate >= LLVMIntSGT   ? ORDER_SIGNED
               : predicate >= LLVMIntUGT ? ORDER_UNSIGNED
                                         : ORDER_EQUALITY;
    }
    case LLVMSExt:
    case LLVMAShr:
    case LLVMSDiv:
    case LLVMSRem:
        return operand == 0 ? ORDER_SIGNED : ORDER_NONE;
    case LLVMZExt:
    case LLVMLShr:
    case LLVMUDiv:
    case LLVMURem:
        return operand == 0 ? ORDER_UNSIGNED : ORDER_NONE;
    default:
        return ORDER_NONE;
    }
}

/* An instruction's one operand that is not uniform, and the items at which that is least and greatest. */
struct sweep {
    LLVMValueRef instruction;
    unsigned operand;
    const struct shape *shape;
    unsigned ends[2];
};

static bool find_sweep(const struct shapes *shapes, LLVMValueRef instruction, struct sweep *sweep)
{
    *sweep = (struct sweep){.instruction = instruction};
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        const struct shape *shape = shape_of(shapes, LLVMGetOperand(instruction, i));
        if (shape->kind == SHAPE_UNIFORM)
            continue;
        if (sweep->shape || shape->kind != SHAPE_AFFINE)
            return false;
        sweep->operand = i;
        sweep->shape = shape;
    }
    if (!sweep->shape)
        return false;
    struct extremes items = shape_extremes(shapes, sweep->shape);
    sweep->ends[0] = items.least;
    sweep->ends[1] = items.greatest;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, sweep->operand));
    return ir_is_integer(type) && shape_span(shapes, sweep->shape) <= low_mask(bit_width(type) - 1);
}

static LLVMValueRef build_shifted(LLVMBuilderRef builder, LLVMValueRef base, const struct shape *shape,
                                  unsigned item)
{
    return LLVMBuildAdd(builder, base, ir_integer(LLVMTypeOf(base), shape_offset(shape, item)), "");
}

static LLVMValueRef operand_at(struct widener *widener, const struct sweep *sweep, unsigned item)
{
    return build_shifted(widener->builder,
                         wide_base(widener, LLVMGetOperand(sweep->instruction, sweep->operand)), sweep->shape,
                         item);
}

static LLVMValueRef result_at(struct widener *widener, const struct sweep *sweep, unsigned item)
{
    LLVMValueRef clone = LLVMInstructionClone(sweep->instruction);
    for (int i = 0; i < LLVMGetNumOperands(clone); i++)
        LLVMSetOperand(clone, i,
                       i == (int)sweep->operand ? operand_at(widener, sweep, item)
                                                : wide_base(widener, LLVMGetOperand(clone, i)));
    LLVMInsertIntoBuilder(widener->builder, clone);
    bridge_drop_facts(clone);
    return LLVMBuildFreeze(widener->builder, clone, "");
}

static LLVMValueRef build_misses_bound(struct widener *widener, const struct sweep *sweep)
{
    LLVMValueRef bound = wide_base(widener, LLVMGetOperand(sweep->instruction, 1 - sweep->operand));
    LLVMValueRef distance =
        LLVMBuildSub(widener->builder, bound, operand_at(widener, sweep, sweep->ends[0]), "");
    return LLVMBuildICmp(widener->builder, LLVMIntUGT, distance,
                         ir_integer(LLVMTypeOf(bound), shape_span(widener->shapes, sweep->shape)), "");
}

static LLVMValueRef build_ends_agree(struct widener *widener, const struct sweep *sweep, enum order order,
                                     LLVMValueRef base)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef holds = LLVMBuildICmp(builder, order == ORDER_SIGNED ? LLVMIntSLE : LLVMIntULE,
                                       operand_at(widener, sweep, sweep->ends[0]),
                                       operand_at(widener, sweep, sweep->ends[1]), "");
    for (unsigned i = 0; i < 2; i++) {
        if (sweep->ends[i] == 0)
            continue;
        LLVMValueRef guess =
            build_shifted(builder, base, shape_of(widener->shapes, sweep->instruction), sweep->ends[i]);
        holds = LLVMBuildAnd(
            builder, holds,
            LLVMBuildICmp(builder, LLVMIntEQ, result_at(widener, sweep, sweep->ends[i]), guess, ""), "");
    }
    return holds;
}

bool guess_test_by_ends(struct widener *widener, LLVMValueRef instruction)
{
    struct sweep sweep;
    if (!masks_are_full(widener->mask.at, widener->vectors) ||
        !find_sweep(widener->shapes, instruction, &sweep))
        return false;
    enum order order = order_of(instruction, sweep.operand);
    if (order == ORDER_NONE)
        return false;
    LLVMValueRef base = result_at(widener, &sweep, 0);
    record_test(widener, instruction, base,
                order == ORDER_EQUALITY ? build_misses_bound(widener, &sweep)
                                        : build_ends_agree(widener, &sweep, order, base));
    return true;
}
