#include "compiler/vectorize/memory/compaction.h"
#include "compiler/unit/plan.h"
#include "compiler/vectorize/wide/lanes.h"
#include <sys/param.h>

bool compaction_is_worth_trying(const struct widener *widener, const struct rows *rows)
{
    const struct unit *unit = widener->unit;
    if (!plan_allows(unit->plan, TECHNIQUE_COMPACTION) || !unit_isa(unit)->has_compress || !rows->is_store ||
        rows->length > 1 || mask_is_full(rows->mask) || !rows_share_root(rows->pointer))
        return false;
    uint64_t size = LLVMStoreSizeOfType(unit->layout, rows->element);
    uint64_t index_size =
        LLVMStoreSizeOfType(unit->layout, ir_element_type(LLVMTypeOf(LLVMGetOperand(rows->pointer, 1))));
    /* LLVM miscompiles a compress that it has to split: it stores the upper half as if that were aligned. */
    return size >= sizeof(uint32_t) &&
           MAX(size, index_size) * widener->lanes <= unit_isa(unit)->register_bytes &&
           LLVMStoreSizeOfType(unit->layout, LLVMGetGEPSourceElementType(rows->pointer)) == size;
}

/* The lanes left over hold anything. */
static LLVMValueRef compress(LLVMBuilderRef builder, LLVMValueRef vector, LLVMValueRef mask)
{
    LLVMValueRef arguments[] = {vector, mask, LLVMGetUndef(LLVMTypeOf(vector))};
    return LLVMBuildFreeze(
        builder,
        ir_build_intrinsic(builder, "llvm.experimental.vector.compress", LLVMTypeOf(vector), arguments, 3),
        "");
}

/* As many lanes as `mask` has, from the first on. */
static LLVMValueRef compress_mask(struct widener *widener, LLVMValueRef mask, LLVMValueRef numbers)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef count = LLVMBuildIntCast2(builder, mask_count(builder, mask),
                                           ir_element_type(LLVMTypeOf(numbers)), false, "");
    return LLVMBuildICmp(builder, LLVMIntULT, numbers, wide_splat(widener, count), "");
}

void compaction_store(struct widener *widener, const struct rows *rows, LLVMValueRef *columns)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef indices = compress(builder, LLVMGetOperand(rows->pointer, 1), rows->mask);
    LLVMValueRef first = lanes_extract(builder, indices, 0);
    int64_t counting[MAX_LANES];
    for (unsigned i = 0; i < widener->lanes; i++)
        counting[i] = i;
    LLVMValueRef numbers = lanes_constant(LLVMTypeOf(first), counting, widener->lanes);
    LLVMValueRef mask = compress_mask(widener, rows->mask, numbers);
    LLVMValueRef in_a_run = LLVMBuildAdd(builder, wide_splat(widener, first), numbers, "");
    LLVMValueRef strays = mask_where(builder, mask, LLVMBuildICmp(builder, LLVMIntNE, indices, in_a_run, ""));

    struct choice choice = choice_begin(widener, LLVMBuildNot(builder, masks_any(builder, &strays, 1), ""));
    LLVMValueRef arguments[] = {
        compress(builder, columns[0], rows->mask),
        LLVMBuildGEP2(builder, rows->element, LLVMGetOperand(rows->pointer, 0), &first, 1, ""), mask};
    access_like(rows->original,
                ir_build_intrinsic(builder, "llvm.masked.store",
                                   LLVMVoidTypeInContext(widener->unit->context), arguments, 3));
    choice_otherwise(widener, &choice);
    rows_move(widener, rows, columns);
    choice_end(widener, &choice, NULL, NULL, 0);
}
