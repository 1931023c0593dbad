/* Puts what the variant knows of its launches into the code: the words of the launch record become
 * constants, and ids get ranges. LLVM's passes then fold guards, divisions and loop bounds.
 *
 *     load i32 (launch + 128)       ->  768
 *     i64 __weft_global_id(0)       ->  zext (i32 range(0, 768) __weft_global_id.narrow(0))
 *
 * Needs: bound arguments, and settled meaning: variants differ from here on.
 * Leaves: unit->plan, with its facts.
 * Precondition: the runtime gives the variant only launches whose records have those words. */
#include "compiler/analysis/addresses.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/kept.h"
#include "compiler/unit/plan.h"
#include <string.h>
#include <sys/param.h>

static uint64_t known_field(const struct unit *unit, size_t offset, size_t size, uint64_t otherwise)
{
    const void *known = plan_known_bytes(unit, offset, size);
    uint64_t value = known ? 0 : otherwise;
    if (known)
        memcpy(&value, known, size);
    return value;
}

#define KNOWN_FIELD(unit, field, otherwise) \
    known_field(unit, offsetof(struct launch, field), sizeof((struct launch *)NULL)->field, otherwise)

static struct launch_facts gather_facts(const struct unit *unit)
{
    struct launch_facts facts = {
        .distinct_arguments = KNOWN_FIELD(unit, distinct_arguments, 0),
        .unwatched_arguments = KNOWN_FIELD(unit, unwatched_arguments, 0),
        .small_buffers = KNOWN_FIELD(unit, small_buffers, 0),
        .box_groups = KNOWN_FIELD(unit, box_groups, 0),
        .box_stride = KNOWN_FIELD(unit, box_stride, 0),
        .is_padded = KNOWN_FIELD(unit, padded, false),
        .is_narrow = KNOWN_FIELD(unit, narrow, false),
        .is_even = KNOWN_FIELD(unit, even, (unit->info->flags & KERNEL_UNIFORM_GROUPS) != 0),
        .is_streaming = KNOWN_FIELD(unit, streaming, false),
    };
    for (unsigned d = 0; d < 3; d++) {
        facts.global_size[d] = KNOWN_FIELD(unit, global_size[d], 0);
        facts.local_size[d] = KNOWN_FIELD(unit, local_size[d], unit->info->required_local_size[d]);
    }
    return facts;
}

static LLVMValueRef build_bounded_id(struct unit *unit, const char *name, unsigned dimension, uint64_t end)
{
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef id =
        end == 1 ? LLVMConstNull(type) : ir_bound_call(plan_build_call(unit, name, type, dimension), end);
    return LLVMBuildZExt(unit->builder, id, LLVMInt64TypeInContext(unit->context), "");
}

static LLVMValueRef build_global_id(struct unit *unit, unsigned dimension)
{
    uint64_t offset = KNOWN_FIELD(unit, global_offset[dimension], NARROW_LAUNCH_LIMIT);
    uint64_t size = KNOWN_FIELD(unit, global_size[dimension], NARROW_LAUNCH_LIMIT);
    if (!unit->plan->facts.is_narrow)
        return plan_build_call(unit, CALL_GLOBAL_ID, LLVMInt64TypeInContext(unit->context), dimension);
    return build_bounded_id(unit, CALL_GLOBAL_ID ".narrow", dimension,
                            MIN(offset + size, NARROW_LAUNCH_LIMIT));
}

static LLVMValueRef build_group_id(struct unit *unit, unsigned dimension)
{
    if (!unit->plan->facts.is_narrow)
        return plan_build_call(unit, CALL_GROUP_ID, LLVMInt64TypeInContext(unit->context), dimension);
    return build_bounded_id(unit, CALL_GROUP_ID ".narrow", dimension,
                            KNOWN_FIELD(unit, group_count[dimension], NARROW_LAUNCH_LIMIT));
}

static LLVMValueRef specialize_call(struct unit *unit, LLVMValueRef call)
{
    if (ir_calls(call, CALL_SUB_GROUP_SIZE))
        return ir_integer(LLVMTypeOf(call), kernel_sub_group_size(unit->info, unit->request->target));
    unsigned dimension = ir_constant_operand(call, 0);
    if (ir_calls(call, CALL_GLOBAL_ID))
        return build_global_id(unit, dimension);
    if (ir_calls(call, CALL_GROUP_ID))
        return build_group_id(unit, dimension);
    if (ir_calls(call, CALL_LOCAL_ID)) {
        uint64_t size = unit->plan->facts.local_size[dimension];
        return build_bounded_id(unit, CALL_LOCAL_ID ".narrow", dimension, size ? size : MAX_GROUP_ITEMS);
    }
    if (ir_calls(call, CALL_LOCAL_SIZE))
        return LLVMBuildZExt(unit->builder,
                             plan_build_local_size(unit, dimension, build_group_id(unit, dimension)),
                             LLVMTypeOf(call), "");
    return NULL;
}

/* A struct that is passed by value is reached through a cast to the private address space. */
static bool points_into_record(LLVMValueRef pointer, int64_t *offset)
{
    pointer = address_split(pointer, offset);
    if (!LLVMIsAAddrSpaceCastInst(pointer))
        return ir_calls(pointer, CALL_LAUNCH);
    int64_t before_cast = 0;
    bool is_inside = points_into_record(LLVMGetOperand(pointer, 0), &before_cast);
    *offset += before_cast;
    return is_inside;
}

static LLVMValueRef specialize_load(struct unit *unit, LLVMValueRef load)
{
    LLVMTypeRef type = LLVMTypeOf(load);
    int64_t offset;
    if (!points_into_record(LLVMGetOperand(load, 0), &offset))
        return NULL;
    ir_mark_invariant(load);
    unsigned size = LLVMStoreSizeOfType(unit->layout, type);
    if (!ir_is_integer(type) || LLVMGetIntTypeWidth(type) != 8 * size || size > 8)
        return NULL;
    for (unsigned d = 0; d < 3; d++)
        if ((size_t)offset == offsetof(struct launch, local_size[d]) && size == sizeof(uint32_t))
            return plan_build_enqueued_size(unit, d);
    return plan_build_launch_field(unit, offset, size);
}

bool specialize_launch(struct unit *unit)
{
    unit->plan = ARENA_NEW(unit->arena, struct plan, 1);
    *unit->plan = (struct plan){.name = job_format(unit->job, "%s", ir_name(unit->kernel)),
                                .facts = gather_facts(unit),
                                .storages = {.arena = unit->arena},
                                .regions = {.arena = unit->arena},
                                .versions = {.arena = unit->arena},
                                .unbuilt_versions = {.arena = unit->arena},
                                .call_estimates = {.arena = unit->arena}};
    struct list instructions = kept_and_kernel_instructions(unit);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        LLVMPositionBuilderBefore(unit->builder, instruction);
        LLVMValueRef better = LLVMIsALoadInst(instruction)   ? specialize_load(unit, instruction)
                              : LLVMIsACallInst(instruction) ? specialize_call(unit, instruction)
                                                             : NULL;
        if (better)
            ir_replace(instruction, better);
    }
    return true;
}
