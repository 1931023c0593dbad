/* The operands go to the stack as arrays, a loop over the mask's bits runs the scalar instruction, and
 * its results come back the same way. */
#include "compiler/vectorize/each_item.h"
#include "compiler/vectorize/wide/lanes.h"
#include <sys/param.h>

enum { ITEMS_PER_TRIP = 8, MAX_ADDRESS_STEPS = 2 };

/* An array with an element for each item, or one column for each member of the type. */
struct column {
    LLVMTypeRef type, stored_type;
    LLVMValueRef array;
    struct column *members;
};

static struct column new_column(struct widener *widener, LLVMTypeRef type)
{
    struct column column = {type, type, NULL, NULL};
    unsigned count = member_count(type);
    if (!ir_is_scalar(type)) {
        column.members = ARENA_NEW(widener->unit->arena, struct column, count);
        for (unsigned i = 0; i < count; i++)
            column.members[i] = new_column(widener, member_type(type, i));
        return column;
    }
    /* A vector packs odd widths tighter than an array does. */
    if (ir_is_integer(type))
        column.stored_type =
            LLVMIntTypeInContext(widener->unit->context, 8 * LLVMABISizeOfType(widener->unit->layout, type));
    column.array = ir_build_variable(
        widener->builder, LLVMArrayType2(wide_type(widener, column.stored_type), widener->vectors));
    return column;
}

/* These two move an item's value or a whole vector's, as `is_wide` says; `index` counts in that unit. */
static void column_write(struct widener *widener, const struct column *column, bool is_wide,
                         LLVMValueRef index, LLVMValueRef value)
{
    LLVMBuilderRef builder = widener->builder;
    for (unsigned i = 0; i < member_count(column->type); i++)
        column_write(widener, &column->members[i], is_wide, index, member_extract(builder, value, i));
    if (!column->array)
        return;
    LLVMTypeRef stored = is_wide ? wide_type(widener, column->stored_type) : column->stored_type;
    LLVMBuildStore(builder, LLVMBuildZExtOrBitCast(builder, value, stored, ""),
                   LLVMBuildGEP2(builder, stored, column->array, &index, 1, ""));
}

static LLVMValueRef column_read(struct widener *widener, const struct column *column, bool is_wide,
                                LLVMValueRef index)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = is_wide ? wide_type(widener, column->type) : column->type;
    if (!column->array) {
        LLVMValueRef value = LLVMGetPoison(type);
        for (unsigned i = 0; i < member_count(column->type); i++)
            value =
                member_insert(builder, value, column_read(widener, &column->members[i], is_wide, index), i);
        return value;
    }
    LLVMTypeRef stored = is_wide ? wide_type(widener, column->stored_type) : column->stored_type;
    LLVMValueRef value =
        LLVMBuildLoad2(builder, stored, LLVMBuildGEP2(builder, stored, column->array, &index, 1, ""), "");
    return LLVMBuildTruncOrBitCast(builder, value, type, "");
}

struct scalar_run {
    LLVMValueRef instruction;
    struct column *operands;          /* without a type where the operand is uniform */
    const struct scalar_run *address; /* if not NULL, gives the first operand */
    struct column result;
};

/* An address is computed item by item too, since its index is half the size of a pointer. Only its last steps
 * are, or each access along a chain of pointers would repeat the whole chain. */
static struct scalar_run *prepare_run(struct widener *widener, LLVMValueRef instruction, unsigned steps)
{
    struct arena *arena = widener->unit->arena;
    unsigned count = LLVMGetNumOperands(instruction);
    struct scalar_run *run = ARENA_NEW(arena, struct scalar_run, 1);
    *run = (struct scalar_run){instruction, ARENA_NEW(arena, struct column, count), NULL, {0}};
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (is_uniform(widener->shapes, operand))
            continue;
        if (i == 0 && LLVMIsAGetElementPtrInst(operand) && steps < MAX_ADDRESS_STEPS) {
            run->address = prepare_run(widener, operand, steps + 1);
            continue;
        }
        struct vectors vectors = wide_vectors(widener, operand);
        run->operands[i] = new_column(widener, LLVMTypeOf(operand));
        for (unsigned v = 0; v < widener->vectors; v++)
            column_write(widener, &run->operands[i], true, ir_int64(widener->unit->context, v),
                         vectors.at[v]);
    }
    return run;
}

static LLVMValueRef run_item(struct widener *widener, const struct scalar_run *run, LLVMValueRef item)
{
    LLVMValueRef clone = LLVMInstructionClone(run->instruction);
    for (int i = 0; i < LLVMGetNumOperands(clone); i++)
        LLVMSetOperand(clone, i,
                       i == 0 && run->address  ? run_item(widener, run->address, item)
                       : run->operands[i].type ? column_read(widener, &run->operands[i], false, item)
                                               : wide_base(widener, LLVMGetOperand(clone, i)));
    LLVMInsertIntoBuilder(widener->builder, clone);
    if (run->result.type)
        column_write(widener, &run->result, false, item, clone);
    return clone;
}

/* Only these are so quick that the loop around them would show. */
static bool is_local_access(LLVMValueRef instruction)
{
    LLVMValueRef pointer = ir_access_pointer(instruction);
    return pointer && ir_pointer_space(pointer) == SPACE_LOCAL;
}

/* Runs the items of `count` vectors from `first` on, at most 64 items. */
static void run_vectors(struct widener *widener, const struct scalar_run *run, unsigned first, unsigned count)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(widener->unit->context);
    LLVMValueRef first_item = ir_integer(word, (uint64_t)first * widener->lanes);
    if (masks_are_full(widener->mask.at + first, count)) {
        struct counted_loop loop = ir_begin_loop(builder, first_item);
        unsigned copies = widener->unit->request->tuned && is_local_access(run->instruction)
                              ? MIN(widener->lanes, ITEMS_PER_TRIP)
                              : 1;
        for (unsigned i = 0; i < copies; i++)
            run_item(widener, run, LLVMBuildAdd(builder, loop.index, ir_integer(word, i), ""));
        ir_end_loop(builder, &loop, ir_integer(word, copies),
                    ir_integer(word, (uint64_t)(first + count) * widener->lanes));
        return;
    }
    LLVMValueRef left = ir_build_variable(builder, word);
    LLVMValueRef bits = LLVMBuildZExt(
        builder, mask_bits(builder, lanes_concatenate(builder, widener->mask.at + first, count)), word, "");
    LLVMBasicBlockRef body = ir_add_block(widener->builder);
    LLVMBasicBlockRef done = ir_add_block(widener->builder);
    LLVMBuildStore(builder, bits, left);
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, bits, ""), body, done);

    LLVMPositionBuilderAtEnd(builder, body);
    bits = ir_read_variable(builder, left);
    LLVMValueRef lowest = ir_build_intrinsic(
        builder, "llvm.cttz", word, (LLVMValueRef[]){bits, ir_bool(widener->unit->context, true)}, 2);
    run_item(widener, run, LLVMBuildAdd(builder, lowest, first_item, ""));
    bits = LLVMBuildAnd(builder, bits, LLVMBuildSub(builder, bits, ir_integer(word, 1), ""), "");
    LLVMBuildStore(builder, bits, left);
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, bits, ""), body, done);
    LLVMPositionBuilderAtEnd(builder, done);
}

struct vectors each_item_run(struct widener *widener, LLVMValueRef instruction)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(widener->unit->context);
    struct scalar_run *run = prepare_run(widener, instruction, 0);
    if (LLVMGetFirstUse(instruction))
        run->result = new_column(widener, LLVMTypeOf(instruction));

    unsigned step = MIN(widener->vectors, 64 / widener->lanes);
    for (unsigned first = 0; first < widener->vectors; first += step)
        run_vectors(widener, run, first, step);

    struct vectors results = {0};
    for (unsigned v = 0; run->result.type && v < widener->vectors; v++)
        results.at[v] = column_read(widener, &run->result, true, ir_integer(word, v));
    unit_report(widener->unit, instruction, "runs lane by lane");
    return results;
}
