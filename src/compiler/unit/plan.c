#include "compiler/unit/plan.h"
#include <string.h>

struct storage *plan_add_storage(struct unit *unit, LLVMTypeRef type, unsigned alignment, bool is_per_item)
{
    struct storage *storage = ARENA_NEW(unit->arena, struct storage, 1);
    *storage = (struct storage){unit->plan->storages.count, type, alignment, is_per_item};
    list_push(&unit->plan->storages, storage);
    return storage;
}

/* What the size of every box is a multiple of, or 0 if nothing is known. */
static uint64_t extent_factor(const struct plan *plan, unsigned dimension)
{
    const uint64_t *size = plan->facts.local_size;
    if (plan->is_flat && dimension > 0)
        return 1;
    if (!plan->facts.is_even)
        return 0;
    return plan->is_flat ? size[0] * size[1] * size[2] : size[dimension];
}

uint64_t plan_extent(const struct plan *plan, unsigned dimension)
{
    return plan->spans[dimension] ? 0 : extent_factor(plan, dimension);
}

bool plan_is_filled_by(const struct plan *plan, const struct tile *tile)
{
    for (unsigned d = 0; d < 3; d++)
        if (tile_extent(tile, d) > 1 &&
            (!extent_factor(plan, d) || extent_factor(plan, d) % tile_extent(tile, d)))
            return false;
    return true;
}

LLVMValueRef plan_build_call(struct unit *unit, const char *name, LLVMTypeRef type, unsigned argument)
{
    LLVMValueRef constant = ir_int32(unit->context, argument);
    return ir_build_pure_call(unit->builder, name, type, &constant, 1);
}

LLVMValueRef plan_build_position(struct unit *unit, unsigned dimension)
{
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    uint64_t extent = plan_extent(unit->plan, dimension);
    if (extent == 1)
        return LLVMConstNull(type);
    if (dimension == 0 && unit->plan->joined_groups)
        extent = unit->plan->joined_groups * unit->plan->facts.local_size[0];
    return ir_bound_call(plan_build_call(unit, CALL_POSITION, type, dimension),
                         extent ? extent : NARROW_LAUNCH_LIMIT);
}

LLVMValueRef plan_build_storage(struct unit *unit, const struct storage *storage)
{
    return plan_build_call(unit, CALL_STORAGE, LLVMPointerTypeInContext(unit->context, SPACE_PRIVATE),
                           storage->index);
}

LLVMValueRef plan_build_shared(struct unit *unit, const struct storage *storage)
{
    return plan_build_call(unit, job_format(unit->job, CALL_SHARED "%u", storage->index), storage->type,
                           storage->index);
}

const void *plan_known_bytes(const struct unit *unit, size_t offset, size_t size)
{
    const struct generate_request *request = unit->request;
    if (!request->known_words || offset >= unit->info->record_size || size > unit->info->record_size - offset)
        return NULL;
    for (size_t word = offset / 4; word * 4 < offset + size; word++)
        if (!request->known_words[word])
            return NULL;
    return (const char *)request->record + offset;
}

LLVMValueRef plan_build_launch_field(struct unit *unit, size_t offset, unsigned bytes)
{
    LLVMTypeRef type = LLVMIntTypeInContext(unit->context, 8 * bytes);
    const void *known = plan_known_bytes(unit, offset, bytes);
    if (known) {
        uint64_t value = 0;
        memcpy(&value, known, bytes);
        return ir_integer(type, value);
    }
    LLVMValueRef record = ir_build_pure_call(
        unit->builder, CALL_LAUNCH, LLVMPointerTypeInContext(unit->context, SPACE_CONSTANT), NULL, 0);
    ir_add_attribute(LLVMGetCalledValue(record), LLVMAttributeReturnIndex, "dereferenceable",
                     unit->info->record_size);
    ir_add_attribute(LLVMGetCalledValue(record), LLVMAttributeReturnIndex, "align", LAUNCH_ALIGNMENT);
    LLVMValueRef field = ir_build_offset(unit->builder, record, ir_int64(unit->context, offset));
    return ir_mark_invariant(LLVMBuildLoad2(unit->builder, type, field, ""));
}

LLVMValueRef plan_build_enqueued_size(struct unit *unit, unsigned dimension)
{
    uint64_t known = unit->plan->facts.local_size[dimension];
    if (known)
        return ir_int32(unit->context, known);
    return plan_build_launch_field(unit, offsetof(struct launch, local_size[dimension]), sizeof(uint32_t));
}

LLVMValueRef plan_build_local_size(struct unit *unit, unsigned dimension, LLVMValueRef group)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef enqueued = plan_build_enqueued_size(unit, dimension);
    if (unit->plan->facts.is_even)
        return enqueued;
    LLVMValueRef whole = LLVMBuildZExt(builder, enqueued, LLVMTypeOf(group), "");
    LLVMValueRef global =
        plan_build_launch_field(unit, offsetof(struct launch, global_size[dimension]), sizeof(uint64_t));
    LLVMValueRef left = LLVMBuildSub(builder, global, LLVMBuildMul(builder, group, whole, ""), "");
    LLVMValueRef size =
        ir_build_intrinsic(builder, "llvm.umin", LLVMTypeOf(group), (LLVMValueRef[]){whole, left}, 2);
    return LLVMBuildTrunc(builder, size, LLVMTypeOf(enqueued), "");
}

/* The largest box, rounded up to whole vectors. */
static LLVMValueRef build_padded_extent(struct unit *unit, unsigned dimension)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef extent = plan_build_enqueued_size(unit, dimension);
    if (unit->plan->is_flat && dimension > 0)
        return ir_integer(LLVMTypeOf(extent), 1);
    if (dimension == 0 && unit->plan->joined_groups)
        extent = LLVMBuildMul(builder, extent, ir_integer(LLVMTypeOf(extent), unit->plan->joined_groups), "");
    for (unsigned d = 1; unit->plan->is_flat && d < 3; d++)
        extent = LLVMBuildMul(builder, extent, plan_build_enqueued_size(unit, d), "");
    uint64_t step = tile_extent(&unit->plan->vector, dimension);
    extent = LLVMBuildAdd(builder, extent, ir_integer(LLVMTypeOf(extent), step - 1), "");
    return LLVMBuildAnd(builder, extent, ir_integer(LLVMTypeOf(extent), -step), "");
}

LLVMValueRef plan_build_slot(struct unit *unit)
{
    const struct tile *vector = &unit->plan->vector;
    unsigned inward[] = {tile_outer(vector), vector->down, vector->across};
    LLVMValueRef slot = plan_build_position(unit, inward[0]);
    for (unsigned i = 1; i < 3; i++) {
        slot = LLVMBuildMul(unit->builder, slot, build_padded_extent(unit, inward[i]), "");
        slot = LLVMBuildAdd(unit->builder, slot, plan_build_position(unit, inward[i]), "");
    }
    return slot;
}

/* One spare vector keeps the rows of an interleaved array out of each other's cache sets. */
LLVMValueRef plan_build_slot_count(struct unit *unit)
{
    LLVMValueRef count = build_padded_extent(unit, 0);
    for (unsigned d = 1; d < 3; d++)
        count = LLVMBuildMul(unit->builder, count, build_padded_extent(unit, d), "");
    return LLVMBuildAdd(unit->builder, count, ir_integer(LLVMTypeOf(count), unit->plan->vector.lanes), "");
}
