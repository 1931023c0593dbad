/* Rewrites ids in terms of a position in the box, and gives each of its groups its own local memory.
 *
 *     __weft_global_id(0)  ->  offset + __weft_first_group(0) * local size + __weft_position(0)
 *
 * Needs: the box, and narrow addresses.
 * Leaves: no call for a global, local or group id. */
#include "compiler/groups/passes.h"
#include "compiler/unit/kept.h"
#include "compiler/unit/plan.h"

static LLVMValueRef build_first_group(struct unit *unit, unsigned dimension)
{
    const struct launch_facts *facts = &unit->plan->facts;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    if (facts->local_size[dimension] && facts->local_size[dimension] == facts->global_size[dimension])
        return LLVMConstNull(word);
    return plan_build_call(unit, CALL_FIRST_GROUP, word, dimension);
}

static LLVMValueRef build_flat_local_id(struct unit *unit, unsigned dimension)
{
    LLVMValueRef id = plan_build_position(unit, 0);
    for (unsigned d = 0; d <= dimension && d < 2; d++) {
        LLVMValueRef size = plan_build_local_size(unit, d, build_first_group(unit, d));
        id = LLVMBuildBinOp(unit->builder, d < dimension ? LLVMUDiv : LLVMURem, id, size, "");
    }
    return id;
}

/* How far a work-item is from the box's first one. */
static LLVMValueRef build_distance(struct unit *unit, unsigned dimension)
{
    return unit->plan->is_flat ? build_flat_local_id(unit, dimension) : plan_build_position(unit, dimension);
}

/* How many groups lie in `distance`. Where a box spans groups, their size is a known power of two. */
static LLVMValueRef build_groups_within(struct unit *unit, unsigned dimension, LLVMValueRef distance)
{
    unsigned shift = __builtin_ctzll(unit->plan->facts.local_size[dimension]);
    return LLVMBuildLShr(unit->builder, distance, ir_integer(LLVMTypeOf(distance), shift), "");
}

static LLVMValueRef build_id(struct unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(call);
    unsigned dimension = ir_constant_operand(call, 0);
    bool spans = unit->plan->spans[dimension];
    LLVMValueRef distance = LLVMBuildZExt(builder, build_distance(unit, dimension), type, "");
    LLVMValueRef size = LLVMBuildZExt(builder, plan_build_enqueued_size(unit, dimension), type, "");
    LLVMValueRef group = LLVMBuildTrunc(builder, build_first_group(unit, dimension), type, "");
    uint64_t known_size = unit->plan->facts.local_size[dimension];
    if (ir_calls_prefix(call, CALL_LOCAL_ID))
        return spans ? LLVMBuildAnd(builder, distance, ir_integer(type, known_size - 1), "") : distance;
    if (ir_calls_prefix(call, CALL_GROUP_ID))
        return spans ? LLVMBuildAdd(builder, group, build_groups_within(unit, dimension, distance), "")
                     : group;
    LLVMValueRef offset =
        plan_build_launch_field(unit, offsetof(struct launch, global_offset[dimension]), sizeof(uint64_t));
    LLVMValueRef origin = LLVMBuildAdd(builder, LLVMBuildMul(builder, group, size, ""),
                                       LLVMBuildTrunc(builder, offset, type, ""), "");
    return LLVMBuildAdd(builder, origin, distance, "");
}

static void step_to_own_memory(struct unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    const struct launch_facts *facts = &unit->plan->facts;
    LLVMValueRef first = LLVMInstructionClone(call);
    LLVMInsertIntoBuilder(builder, first);
    LLVMValueRef group = build_groups_within(unit, 0, plan_build_position(unit, 0));
    LLVMTypeRef memory = LLVMArrayType2(LLVMInt8TypeInContext(unit->context), facts->box_stride);
    ir_replace(call, LLVMBuildGEP2(builder, memory, first, &group, 1, ""));
}

bool place_items(struct unit *unit)
{
    struct list instructions = kept_and_kernel_instructions(unit);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        LLVMPositionBuilderBefore(unit->builder, instruction);
        if (is_group_relative(instruction) || ir_calls_prefix(instruction, CALL_GLOBAL_ID))
            ir_replace(instruction, build_id(unit, instruction));
        else if (unit->plan->joined_groups && ir_calls(instruction, CALL_LOCAL_MEMORY))
            step_to_own_memory(unit, instruction);
    }
    return (!unit->plan->joined_groups || narrow_addresses(unit)) &&
           unit_run_function_passes(unit, unit->kernel, "early-cse");
}
