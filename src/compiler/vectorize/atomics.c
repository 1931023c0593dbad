#include "compiler/vectorize/atomics.h"
#include "compiler/bridge/edit.h"
#include "compiler/vectorize/each_item.h"
#include "compiler/vectorize/memory/accesses.h"
#include "compiler/vectorize/wide/cross_lane.h"
#include "compiler/vectorize/wide/lanes.h"

/* How several operands of an atomic operation fold into one. */
struct folding {
    LLVMAtomicRMWBinOp atomic;
    enum vector_operation operation;
    bool identity_has_ones, identity_has_sign;
};

static const struct folding FOLDINGS[] = {
    {LLVMAtomicRMWBinOpAdd, VECTOR_ADD, false, false},
    {LLVMAtomicRMWBinOpSub, VECTOR_ADD, false, false},
    {LLVMAtomicRMWBinOpAnd, VECTOR_AND, true, true},
    {LLVMAtomicRMWBinOpOr, VECTOR_OR, false, false},
    {LLVMAtomicRMWBinOpXor, VECTOR_XOR, false, false},
    {LLVMAtomicRMWBinOpMin, VECTOR_MIN, true, false},
    {LLVMAtomicRMWBinOpMax, VECTOR_MAX, false, true},
    {LLVMAtomicRMWBinOpUMin, VECTOR_UNSIGNED_MIN, true, true},
    {LLVMAtomicRMWBinOpUMax, VECTOR_UNSIGNED_MAX, false, false},
};

static const struct folding *folding_of(LLVMValueRef atomic)
{
    for (size_t i = 0; i < COUNT_OF(FOLDINGS); i++)
        if (FOLDINGS[i].atomic == LLVMGetAtomicRMWBinOp(atomic))
            return &FOLDINGS[i];
    return NULL;
}

static LLVMValueRef identity_of(const struct folding *folding, LLVMTypeRef type)
{
    uint64_t sign = (uint64_t)1 << (LLVMGetIntTypeWidth(ir_element_type(type)) - 1);
    return ir_integer(type,
                      (folding->identity_has_ones ? sign - 1 : 0) | (folding->identity_has_sign ? sign : 0));
}

/* The fold of one vector's active operands. A uniform addend only needs counting. */
static LLVMValueRef fold_vector(struct widener *widener, LLVMValueRef atomic, LLVMValueRef operands,
                                LLVMValueRef mask)
{
    LLVMBuilderRef builder = widener->builder;
    enum vector_operation operation = folding_of(atomic)->operation;
    if (operation != VECTOR_ADD || !is_uniform(widener->shapes, LLVMGetOperand(atomic, 1)))
        return lanes_extract(builder, lanes_reduce(builder, operation, operands), 0);
    LLVMValueRef count = LLVMBuildIntCast2(builder, mask_count(builder, mask), LLVMTypeOf(atomic), false, "");
    return LLVMBuildMul(builder, count, wide_base(widener, LLVMGetOperand(atomic, 1)), "");
}

/* Each item gets what it would have seen had the items taken turns. */
static struct vectors update_one_place(struct widener *widener, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = widener->builder;
    const struct folding *folding = folding_of(atomic);
    LLVMValueRef identity = identity_of(folding, wide_type(widener, LLVMTypeOf(atomic)));
    LLVMValueRef total = identity_of(folding, LLVMTypeOf(atomic));
    struct vectors vectors = wide_vectors(widener, LLVMGetOperand(atomic, 1));
    for (unsigned v = 0; v < widener->vectors; v++) {
        LLVMValueRef operands = wide_select(widener, widener->mask.at[v], vectors.at[v], identity);
        vectors.at[v] = lanes_combine(builder, folding->operation, wide_splat(widener, total),
                                      lanes_scan(builder, folding->operation, operands, identity));
        total = lanes_combine(builder, folding->operation, total,
                              fold_vector(widener, atomic, operands, widener->mask.at[v]));
    }
    LLVMValueRef old = LLVMInstructionClone(atomic);
    LLVMSetOperand(old, 0, wide_base(widener, LLVMGetOperand(atomic, 0)));
    LLVMSetOperand(old, 1, total);
    LLVMInsertIntoBuilder(builder, old);
    for (unsigned v = 0; v < widener->vectors; v++)
        vectors.at[v] = bridge_build_atomic_result(builder, atomic, wide_splat(widener, old), vectors.at[v]);
    return vectors;
}

static bool names_distinct_places(const struct widener *widener, LLVMValueRef pointer)
{
    const struct shape *shape = shape_of(widener->shapes, pointer);
    for (unsigned i = 1; shape->kind == SHAPE_AFFINE && i < widener->lanes * widener->vectors; i++)
        if (shape->offsets[i] <= shape->offsets[i - 1])
            return false;
    return shape->kind == SHAPE_AFFINE;
}

static struct vectors update_distinct_places(struct widener *widener, LLVMValueRef atomic)
{
    LLVMTypeRef type = LLVMTypeOf(atomic);
    struct bundle bundle = {.anchor = atomic,
                            .pointer = LLVMGetOperand(atomic, 0),
                            .element_size = LLVMStoreSizeOfType(widener->unit->layout, type),
                            .length = 1,
                            .members = {atomic}};
    struct vectors operands = wide_vectors(widener, LLVMGetOperand(atomic, 1));
    struct vectors old = {0};
    struct columns columns = {0};
    bundle_move(widener, &bundle, false, type, &columns);
    for (unsigned v = 0; v < widener->vectors; v++) {
        old.at[v] = columns.at[v][0];
        columns.at[v][0] = bridge_build_atomic_result(widener->builder, atomic, old.at[v], operands.at[v]);
    }
    bundle_move(widener, &bundle, true, type, &columns);
    return old;
}

void widen_atomic(struct widener *widener, LLVMValueRef atomic)
{
    LLVMValueRef pointer = LLVMGetOperand(atomic, 0);
    bool is_local = ir_pointer_space(pointer) == SPACE_LOCAL;
    struct vectors old;
    if (is_uniform(widener->shapes, pointer) && folding_of(atomic))
        old = update_one_place(widener, atomic);
    else if (is_local && names_distinct_places(widener, pointer))
        old = update_distinct_places(widener, atomic);
    else
        old = each_item_run(widener, atomic);
    wide_define_vectors(widener, atomic, &old);
}
