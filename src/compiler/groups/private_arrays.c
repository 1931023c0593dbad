/* Gives each work-item its own copy of the allocas that are left. Where an array's address does not
 * escape, the copies are interleaved element by element, so that the same index in every lane is one
 * vector access:
 *
 *     array + offset  ->  array + offset * items + item * element size
 *
 * In a kernel with barriers the copies are those of the whole group, and else those of a tile.
 *
 * Leaves: no alloca that is one work-item's alone.
 * Precondition of `interleaving`: the array's address serves only its clearing and accesses that are
 * provably aligned to their size, so that none straddles two elements. */
#include "compiler/groups/private_arrays.h"
#include "compiler/bridge/analysis.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/plan.h"
#include <sys/param.h>

enum {
    ARRAY_ALIGNMENT = 64,
    LARGEST_NARROW_ARRAY = 16 << 10, /* whose copies in any group can be reached with 32 bits */
};

struct array {
    LLVMValueRef variable;
    uint64_t size;
    struct list accesses, fills;
    unsigned element_size; /* the largest that is accessed */
    LLVMValueRef item, item_count;
};

bool clears_for_tile(const struct unit *unit, LLVMValueRef call)
{
    if (unit->plan->synchronization.has_barriers || !ir_calls_prefix(call, "llvm.memset.") ||
        LLVMGetInstructionParent(call) != LLVMGetEntryBasicBlock(unit->kernel))
        return false;
    LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(call, 0));
    return variable && LLVMIsNull(LLVMGetOperand(call, 1)) &&
           LLVMGetOperand(call, 2) == ir_int64(unit->context, ir_variable_size(unit->layout, variable));
}

/* A power of two that a getelementptr's offset is a multiple of, up to `most`. What an access says of its own
 * alignment is not believed: a cast may have made it up. */
static uint64_t offset_alignment(LLVMValueRef element_pointer, uint64_t most)
{
    unsigned count = LLVMGetNumOperands(element_pointer);
    LLVMValueRef indices[count];
    int64_t scales[count];
    uint64_t bits = most | bridge_split_offset(element_pointer, indices, scales, &count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t low;
        unsigned known = bridge_known_low_bits(indices[i], &low);
        bits |= (low | (uint64_t)1 << MIN(known, 32)) * scales[i];
    }
    return bits & -bits;
}

/* Fails if the pointer is put to any use but aligned accesses. */
static bool collect_accesses(const struct unit *unit, struct array *array, LLVMValueRef pointer,
                             uint64_t alignment)
{
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user)) {
            if (!collect_accesses(unit, array, user, offset_alignment(user, alignment)))
                return false;
            continue;
        }
        if (clears_for_tile(unit, user)) {
            list_push(&array->fills, user);
            continue;
        }
        if (ir_access_pointer(user) != pointer || ir_is_pointer(ir_access_type(user)))
            return false;
        unsigned size = LLVMStoreSizeOfType(unit->layout, ir_access_type(user));
        if (!powerof2(size) || size > alignment)
            return false;
        array->element_size = MAX(array->element_size, size);
        list_push(&array->accesses, user);
    }
    return true;
}

static LLVMTypeRef offset_type(const struct unit *unit, const struct array *array)
{
    return LLVMIntTypeInContext(unit->context, array->size > LARGEST_NARROW_ARRAY ? 64 : 32);
}

static LLVMValueRef build_item(struct unit *unit, LLVMTypeRef type, bool is_count)
{
    LLVMValueRef value;
    if (unit->plan->synchronization.has_barriers)
        value = is_count ? plan_build_slot_count(unit) : plan_build_slot(unit);
    else
        value = ir_build_pure_call(unit->builder, is_count ? CALL_ITEM_COUNT : CALL_ITEM,
                                   LLVMInt32TypeInContext(unit->context), NULL, 0);
    return LLVMBuildZExt(unit->builder, value, type, "");
}

static LLVMValueRef build_copies(struct unit *unit, const struct array *array)
{
    LLVMTypeRef type = LLVMArrayType2(LLVMInt8TypeInContext(unit->context), array->size);
    unsigned alignment = MAX(ARRAY_ALIGNMENT, LLVMGetAlignment(array->variable));
    if (unit->plan->synchronization.has_barriers)
        return plan_build_storage(unit, plan_add_storage(unit, type, alignment, true));
    LLVMValueRef copies = LLVMBuildAlloca(unit->builder, type, "");
    LLVMSetAlignment(copies, alignment);
    return copies;
}

/* The variable part of an access's offset, with its constant part in `constant`. */
static LLVMValueRef build_offset(struct unit *unit, LLVMValueRef pointer, LLVMTypeRef type, int64_t *constant)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef offset = LLVMConstNull(type);
    for (*constant = 0; !LLVMIsAAllocaInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        unsigned count = LLVMGetNumOperands(pointer);
        LLVMValueRef indices[count];
        int64_t scales[count];
        *constant += bridge_split_offset(pointer, indices, scales, &count);
        for (unsigned i = 0; i < count; i++) {
            LLVMValueRef index = LLVMBuildIntCast2(builder, indices[i], type, true, "");
            offset = LLVMBuildAdd(builder, LLVMBuildMul(builder, index, ir_integer(type, scales[i]), ""),
                                  offset, "");
        }
    }
    return offset;
}

static void interleave_access(struct unit *unit, const struct array *array, LLVMValueRef copies,
                              LLVMValueRef access)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = offset_type(unit, array);
    LLVMPositionBuilderBefore(builder, access);
    int64_t constant;
    LLVMValueRef offset = build_offset(unit, ir_access_pointer(access), type, &constant);
    LLVMValueRef count = array->item_count;
    LLVMValueRef within = LLVMBuildMul(builder, array->item, ir_integer(type, array->element_size), "");
    if (LLVMStoreSizeOfType(unit->layout, ir_access_type(access)) < array->element_size) {
        offset = LLVMBuildAdd(builder, offset, ir_integer(type, constant), "");
        within =
            LLVMBuildAdd(builder, within,
                         LLVMBuildAnd(builder, offset, ir_integer(type, array->element_size - 1), ""), "");
        offset = LLVMBuildAnd(builder, offset, ir_integer(type, -(uint64_t)array->element_size), "");
    } else if (constant < 0 || (uint64_t)constant >= array->size) {
        offset = LLVMBuildAdd(builder, offset, ir_integer(type, constant), "");
    } else {
        copies =
            ir_build_offset(builder, copies, LLVMBuildMul(builder, count, ir_integer(type, constant), ""));
    }
    ir_mark(access, MARK_INTERLEAVED);
    ir_set_access_pointer(
        access, ir_build_offset(builder, copies,
                                LLVMBuildAdd(builder, LLVMBuildMul(builder, offset, count, ""), within, "")));
}

static void place_array(struct unit *unit, LLVMValueRef variable)
{
    struct array array = {
        variable,
        roundup(MAX(ir_variable_size(unit->layout, variable), 1), MAX(8, LLVMGetAlignment(variable))),
        .accesses.arena = unit->arena, .fills.arena = unit->arena, .element_size = 1};
    LLVMPositionBuilderBefore(unit->builder, variable);
    LLVMValueRef copies = build_copies(unit, &array);
    array.item = build_item(unit, offset_type(unit, &array), false);
    array.item_count = build_item(unit, offset_type(unit, &array), true);
    if (plan_allows(unit->plan, TECHNIQUE_INTERLEAVING) &&
        collect_accesses(unit, &array, variable, sizeof(uint64_t))) {
        for (unsigned i = 0; i < array.accesses.count; i++)
            interleave_access(unit, &array, copies, array.accesses.items[i]);
        for (LLVMValueRef fill; (fill = list_pop(&array.fills));) {
            LLVMPositionBuilderBefore(unit->builder, fill);
            LLVMValueRef size = ir_int64(unit->context, array.size);
            LLVMValueRef count = LLVMBuildZExt(unit->builder, array.item_count, LLVMTypeOf(size), "");
            LLVMSetOperand(fill, 2, LLVMBuildMul(unit->builder, count, size, ""));
        }
    } else {
        LLVMValueRef start =
            LLVMBuildMul(unit->builder, array.item, ir_integer(LLVMTypeOf(array.item), array.size), "");
        copies = ir_build_offset(unit->builder, copies, start);
    }
    ir_replace(variable, copies);
}

bool place_private_arrays(struct unit *unit)
{
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    for (unsigned i = 0; i < instructions.count; i++)
        if (LLVMIsAAllocaInst(instructions.items[i]))
            place_array(unit, instructions.items[i]);
    return unit_run_function_passes(unit, unit->kernel, "dce");
}
