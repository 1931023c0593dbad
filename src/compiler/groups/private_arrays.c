/* Gives each work-item its own copy of the allocas that are left. Where an array's address does not
 * escape, the copies are interleaved element by element, so that the same index in every lane is one
 * vector access:
 *
 *     array + offset  ->  array + offset * items + item * element size
 *
 * A kept function is passed the row `array + offset * items`, and goes on from there in the same way. So the
 * arrays and parameters that calls link are a family, which is interleaved alike or not at all.
 *
 * In a kernel with barriers the copies are those of the whole group, and else those of a tile.
 *
 * Leaves: no alloca that is one work-item's alone.
 * Precondition of `interleaving`: the array's address serves only its clearing and accesses that are
 * provably aligned to their size, so that none straddles two elements. Or it is passed, at the start of an
 * element, to a parameter of which the same holds and which is passed nothing else. */
#include "compiler/groups/private_arrays.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/module.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/kept.h"
#include "compiler/unit/plan.h"
#include <sys/param.h>

enum {
    ARRAY_ALIGNMENT = 64,
    LARGEST_NARROW_ARRAY = 16 << 10, /* whose copies in any group can be reached with 32 bits */
};

struct family {
    struct family *merged_into;
    unsigned element_size;     /* the largest that is accessed */
    uint64_t passed_alignment; /* the least of the offsets that are passed */
    bool escapes;
};

struct array {
    LLVMValueRef variable; /* an alloca or a parameter */
    uint64_t size;         /* for a parameter, a bound on how far from it an element lies */
    struct list accesses, fills, passings;
    struct family *family;
    unsigned calls; /* that pass an array to this parameter */
    LLVMValueRef item, item_count;
};

struct passing {
    LLVMValueRef call;
    unsigned index;
};

struct finder {
    struct unit *unit;
    struct map arrays; /* by variable */
};

static struct family *family_of(struct array *array)
{
    for (struct family *next; (next = array->family->merged_into); array->family = next)
        if (next->merged_into)
            array->family->merged_into = next->merged_into;
    return array->family;
}

static void merge_families(struct family *family, struct family *other)
{
    if (family == other)
        return;
    other->merged_into = family;
    family->element_size = MAX(family->element_size, other->element_size);
    family->passed_alignment = MIN(family->passed_alignment, other->passed_alignment);
    family->escapes |= other->escapes;
}

static struct array *array_of(struct finder *finder, LLVMValueRef variable)
{
    struct arena *arena = finder->unit->arena;
    struct array *array = map_get(&finder->arrays, variable);
    if (array)
        return array;
    array = ARENA_NEW(arena, struct array, 1);
    *array = (struct array){variable, .accesses.arena = arena, .fills.arena = arena, .passings.arena = arena,
                            .family = ARENA_NEW(arena, struct family, 1)};
    *array->family = (struct family){.element_size = 1, .passed_alignment = sizeof(uint64_t)};
    if (LLVMIsAAllocaInst(variable))
        array->size = roundup(MAX(ir_variable_size(finder->unit->layout, variable), 1),
                              MAX(8, LLVMGetAlignment(variable)));
    map_put(&finder->arrays, variable, array);
    return array;
}

static LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

bool clears_for_tile(const struct unit *unit, LLVMValueRef call)
{
    if (unit->plan->synchronization.has_barriers || !ir_calls_prefix(call, "llvm.memset.") ||
        LLVMGetInstructionParent(call) != LLVMGetEntryBasicBlock(function_of(call)))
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

/* An offset that is passed may lie anywhere unless it is a small constant, and so need 64 bits. */
static void note_passing(struct finder *finder, struct array *array, LLVMUseRef use, uint64_t alignment)
{
    struct passing *passing = ARENA_NEW(finder->unit->arena, struct passing, 1);
    *passing = (struct passing){LLVMGetUser(use), kept_argument_index(use)};
    list_push(&array->passings, passing);
    struct array *parameter = array_of(finder, LLVMGetParam(kept_callee(passing->call), passing->index));
    int64_t offset;
    bool is_near =
        bridge_strip_offsets(finder->unit->module, LLVMGetUsedValue(use), &offset) == array->variable &&
        offset >= 0 && offset <= LARGEST_NARROW_ARRAY;
    parameter->size = MAX(parameter->size, array->size + (is_near ? offset : LARGEST_NARROW_ARRAY));
    parameter->calls++;
    merge_families(family_of(array), family_of(parameter));
    array->family->passed_alignment = MIN(array->family->passed_alignment, alignment);
}

/* Fails if the pointer is put to any use but aligned accesses and kept calls. */
static bool collect_accesses(struct finder *finder, struct array *array, LLVMValueRef pointer,
                             uint64_t alignment)
{
    const struct unit *unit = finder->unit;
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
            if (!collect_accesses(finder, array, user,
                                  LLVMIsACastInst(user) ? alignment : offset_alignment(user, alignment)))
                return false;
            continue;
        }
        if (kept_callee(user)) {
            note_passing(finder, array, use, alignment);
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
        family_of(array)->element_size = MAX(family_of(array)->element_size, size);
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
static LLVMValueRef build_offset(struct unit *unit, const struct array *array, LLVMValueRef pointer,
                                 LLVMTypeRef type, int64_t *constant)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef offset = LLVMConstNull(type);
    for (*constant = 0; pointer != array->variable; pointer = LLVMGetOperand(pointer, 0)) {
        if (LLVMIsAAddrSpaceCastInst(pointer))
            continue;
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
    LLVMValueRef offset = build_offset(unit, array, ir_access_pointer(access), type, &constant);
    unsigned element_size = array->family->element_size;
    LLVMValueRef count = array->item_count;
    LLVMValueRef within = LLVMBuildMul(builder, array->item, ir_integer(type, element_size), "");
    if (LLVMStoreSizeOfType(unit->layout, ir_access_type(access)) < element_size) {
        offset = LLVMBuildAdd(builder, offset, ir_integer(type, constant), "");
        within = LLVMBuildAdd(builder, within,
                              LLVMBuildAnd(builder, offset, ir_integer(type, element_size - 1), ""), "");
        offset = LLVMBuildAnd(builder, offset, ir_integer(type, -(uint64_t)element_size), "");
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

static void pass_row(struct unit *unit, const struct array *array, LLVMValueRef copies,
                     const struct passing *passing)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef pointer = LLVMGetOperand(passing->call, passing->index);
    LLVMPositionBuilderBefore(builder, passing->call);
    int64_t constant;
    LLVMValueRef offset = build_offset(unit, array, pointer, word, &constant);
    offset = LLVMBuildAdd(builder, offset, ir_integer(word, constant), "");
    offset = LLVMBuildMul(builder, offset, LLVMBuildZExt(builder, array->item_count, word, ""), "");
    LLVMSetOperand(
        passing->call, passing->index,
        LLVMBuildPointerCast(builder, ir_build_offset(builder, copies, offset), LLVMTypeOf(pointer), ""));
}

static void interleave(struct unit *unit, struct array *array, LLVMValueRef copies)
{
    for (unsigned i = 0; i < array->accesses.count; i++)
        interleave_access(unit, array, copies, array->accesses.items[i]);
    for (unsigned i = 0; i < array->passings.count; i++)
        pass_row(unit, array, copies, array->passings.items[i]);
    for (LLVMValueRef fill; (fill = list_pop(&array->fills));) {
        LLVMPositionBuilderBefore(unit->builder, fill);
        LLVMValueRef size = ir_int64(unit->context, array->size);
        LLVMValueRef count = LLVMBuildZExt(unit->builder, array->item_count, LLVMTypeOf(size), "");
        LLVMSetOperand(fill, 2, LLVMBuildMul(unit->builder, count, size, ""));
    }
}

static bool is_interleaved(const struct unit *unit, struct array *array)
{
    const struct family *family = family_of(array);
    return plan_allows(unit->plan, TECHNIQUE_INTERLEAVING) && !family->escapes &&
           family->passed_alignment >= family->element_size;
}

static void find_item(struct unit *unit, struct array *array)
{
    array->item = build_item(unit, offset_type(unit, array), false);
    array->item_count = build_item(unit, offset_type(unit, array), true);
}

static void place_variable(struct unit *unit, struct array *array)
{
    LLVMPositionBuilderBefore(unit->builder, array->variable);
    LLVMValueRef copies = build_copies(unit, array);
    find_item(unit, array);
    if (is_interleaved(unit, array)) {
        interleave(unit, array, copies);
    } else {
        LLVMValueRef start =
            LLVMBuildMul(unit->builder, array->item, ir_integer(LLVMTypeOf(array->item), array->size), "");
        copies = ir_build_offset(unit->builder, copies, start);
    }
    ir_replace(array->variable, copies);
}

static void place_parameter(struct unit *unit, struct array *array)
{
    LLVMValueRef function = LLVMGetParamParent(array->variable);
    if (!is_interleaved(unit, array))
        return;
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    find_item(unit, array);
    interleave(unit, array, array->variable);
    set_fact(function, FACT_ALIKE, false);
}

/* Its callers must have come before. */
static void find_arrays(struct finder *finder, LLVMValueRef function, struct list *arrays)
{
    unsigned first = arrays->count, calls = kept_calls_of(arrays->arena, function).count;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (map_get(&finder->arrays, LLVMGetParam(function, i)))
            list_push(arrays, array_of(finder, LLVMGetParam(function, i)));
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMIsAAllocaInst(instruction))
                list_push(arrays, array_of(finder, instruction));
    for (unsigned i = first; i < arrays->count; i++) {
        struct array *array = arrays->items[i];
        if ((LLVMIsAArgument(array->variable) && array->calls < calls) ||
            !collect_accesses(finder, array, array->variable, sizeof(uint64_t)))
            family_of(array)->escapes = true;
    }
}

bool place_private_arrays(struct unit *unit)
{
    struct finder finder = {unit, {.arena = unit->arena}};
    struct list functions = kept_functions_and_kernel(unit), arrays = {.arena = unit->arena};
    for (unsigned i = functions.count; i-- > 0;)
        find_arrays(&finder, functions.items[i], &arrays);
    for (unsigned i = 0; i < arrays.count; i++) {
        struct array *array = arrays.items[i];
        (LLVMIsAArgument(array->variable) ? place_parameter : place_variable)(unit, array);
    }
    /* What was found out about the bytes behind a parameter, or about its accesses' cost, no longer holds. */
    unit->plan->call_estimates = (struct map){.arena = unit->arena};
    for (unsigned i = 0; i < functions.count; i++) {
        kept_drop_parameter_attributes(unit, functions.items[i]);
        if (!unit_run_function_passes(unit, functions.items[i], "dce"))
            return false;
    }
    return true;
}
