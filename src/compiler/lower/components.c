/* Makes a store to some components of a vector touch those alone, since other work-items may own the rest.
 * Compilers write it as an update of the whole:
 *
 *     store (insertelement (load p), x, i), p     becomes     store x, p + i
 *
 * Precondition: nothing is written between the load and the store.
 *
 * They also store a vector of 3 as one of 4 whose last is undefined. That place is left alone too.
 *
 * Leaves: 0 in every component that was undefined. LLVM would fold a sum with one, or an address, to poison.
 */
#include "compiler/bridge/analysis.h"
#include "compiler/lower/passes.h"
#include "compiler/support/emit.h"

enum { MAX_DISTANCE = 64 }; /* in instructions; compilers put the load just before the store */

/* The load of what `store` overwrites, if that is sure to be there still. */
static LLVMValueRef find_old_value(LLVMValueRef store)
{
    LLVMValueRef earlier = LLVMGetPreviousInstruction(store);
    for (unsigned i = 0; earlier && i < MAX_DISTANCE; i++, earlier = LLVMGetPreviousInstruction(earlier)) {
        if (LLVMIsALoadInst(earlier) && ir_access_pointer(earlier) == ir_access_pointer(store) &&
            ir_access_type(earlier) == ir_access_type(store))
            return earlier;
        if (bridge_has_side_effects(earlier))
            break;
    }
    return NULL;
}

/* Whether element `index` of `vector` is undefined, or is element `place` of `old`, which may be NULL. */
static bool is_kept(LLVMValueRef vector, int index, LLVMValueRef old, int place)
{
    while (vector != old && index >= 0) {
        if (LLVMIsAShuffleVectorInst(vector)) {
            int count = (int)LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(vector, 0)));
            int source = LLVMGetMaskValue(vector, index);
            vector = LLVMGetOperand(vector, source >= count);
            index = source >= count ? source - count : source;
            continue;
        }
        if (!LLVMIsAInsertElementInst(vector) || !LLVMIsAConstantInt(LLVMGetOperand(vector, 2))) {
            LLVMValueRef element = LLVMIsAConstant(vector) ? LLVMGetAggregateElement(vector, index) : NULL;
            return element && LLVMIsUndef(element);
        }
        LLVMValueRef inserted = LLVMGetOperand(vector, 1);
        if ((int)ir_constant_operand(vector, 2) != index) {
            vector = LLVMGetOperand(vector, 0);
        } else if (LLVMIsAExtractElementInst(inserted) && LLVMIsAConstantInt(LLVMGetOperand(inserted, 1))) {
            vector = LLVMGetOperand(inserted, 0);
            index = (int)ir_constant_operand(inserted, 1);
        } else {
            return false;
        }
    }
    return index < 0 || index == place;
}

static void store_component(struct unit *unit, LLVMValueRef store, LLVMValueRef index, LLVMValueRef value)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef wide = LLVMBuildIntCast2(builder, index, LLVMInt64TypeInContext(unit->context), false, "");
    LLVMValueRef place = LLVMBuildGEP2(builder, LLVMTypeOf(value), ir_access_pointer(store), &wide, 1, "");
    LLVMValueRef part = LLVMBuildStore(builder, value, place);
    LLVMSetVolatile(part, LLVMGetVolatile(store));
    if (LLVMGetAlignment(store) < LLVMGetAlignment(part))
        LLVMSetAlignment(part, LLVMGetAlignment(store));
}

static bool is_insertion_into(LLVMValueRef vector, LLVMValueRef old)
{
    return LLVMIsAInsertElementInst(vector) && LLVMGetOperand(vector, 0) == old;
}

/* Leaves the builder in a block that runs before `store` if `condition` holds. */
static void branch_before(LLVMBuilderRef builder, LLVMValueRef store, LLVMValueRef condition)
{
    LLVMBasicBlockRef rest = ir_open_before(builder, store), guarded = ir_add_block(builder);
    LLVMBuildCondBr(builder, condition, guarded, rest);
    LLVMPositionBuilderAtEnd(builder, guarded);
    LLVMPositionBuilderBefore(builder, LLVMBuildBr(builder, rest));
}

/* False if the store changes every component. */
static bool store_changes(struct unit *unit, LLVMValueRef store, LLVMValueRef old)
{
    LLVMValueRef vector = LLVMGetOperand(store, 0);
    /* What remove_poison makes of a subscript into a vector of 3. */
    if (LLVMIsASelectInst(vector) && !ir_is_vector(LLVMTypeOf(LLVMGetOperand(vector, 0))) &&
        LLVMGetOperand(vector, 2) == old && is_insertion_into(LLVMGetOperand(vector, 1), old)) {
        branch_before(unit->builder, store, LLVMGetOperand(vector, 0));
        vector = LLVMGetOperand(vector, 1);
    }
    if (is_insertion_into(vector, old)) {
        store_component(unit, store, LLVMGetOperand(vector, 2), LLVMGetOperand(vector, 1));
        return true;
    }
    int count = (int)LLVMGetVectorSize(LLVMTypeOf(vector));
    bool keeps_some = false;
    for (int i = 0; i < count; i++)
        keeps_some |= is_kept(vector, i, old, i);
    for (int i = 0; keeps_some && i < count; i++) {
        LLVMValueRef index = ir_int32(unit->context, i);
        if (!is_kept(vector, i, old, i))
            store_component(unit, store, index, LLVMBuildExtractElement(unit->builder, vector, index, ""));
    }
    return keeps_some;
}

static bool is_vector_of_three(LLVMTypeRef type)
{
    return ir_is_vector(type) && LLVMGetVectorSize(type) == 3;
}

/* A private vector of 3 is best stored whole, so that it can live in registers. */
static bool may_have_neighbours(const struct unit *unit, LLVMValueRef store)
{
    LLVMTypeRef type = ir_access_type(store);
    LLVMValueRef variable = LLVMIsAAllocaInst(ir_access_pointer(store));
    return ir_is_vector(type) && !(variable && is_vector_of_three(LLVMGetAllocatedType(variable))) &&
           LLVMSizeOfTypeInBits(unit->layout, LLVMGetElementType(type)) ==
               8 * LLVMABISizeOfType(unit->layout, LLVMGetElementType(type));
}

static void fill_gaps_of_shuffle(struct unit *unit, LLVMValueRef shuffle)
{
    unsigned count = LLVMGetNumMaskElements(shuffle);
    LLVMValueRef *sources = ARENA_NEW(unit->arena, LLVMValueRef, count);
    bool has_gaps = false;
    for (unsigned i = 0; i < count; i++) {
        bool is_gap = LLVMGetMaskValue(shuffle, i) == LLVMGetUndefMaskElem();
        sources[i] = ir_int32(unit->context, is_gap ? count : i);
        has_gaps |= is_gap;
    }
    if (!has_gaps)
        return;
    LLVMValueRef copy = LLVMInstructionClone(shuffle);
    LLVMPositionBuilderBefore(unit->builder, shuffle);
    LLVMInsertIntoBuilder(unit->builder, copy);
    ir_replace(shuffle, LLVMBuildShuffleVector(unit->builder, copy, LLVMConstNull(LLVMTypeOf(copy)),
                                               LLVMConstVector(sources, count), ""));
}

static void fill_gaps(struct unit *unit, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsAConstant(operand) && ir_is_vector(LLVMTypeOf(operand)))
            LLVMSetOperand(instruction, i, without_gaps(unit, operand));
    }
    if (LLVMIsAShuffleVectorInst(instruction))
        fill_gaps_of_shuffle(unit, instruction);
}

bool separate_components(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        struct list instructions = ir_instructions(unit->arena, function);
        for (unsigned i = 0; i < instructions.count; i++) {
            LLVMValueRef store = LLVMIsAStoreInst(instructions.items[i]);
            if (!store || !may_have_neighbours(unit, store))
                continue;
            bool is_shared = ir_pointer_space(ir_access_pointer(store)) != SPACE_PRIVATE;
            LLVMPositionBuilderBefore(unit->builder, store);
            if (store_changes(unit, store, is_shared ? find_old_value(store) : NULL))
                LLVMInstructionEraseFromParent(store);
        }
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                fill_gaps(unit, instruction);
    }
    return true;
}
