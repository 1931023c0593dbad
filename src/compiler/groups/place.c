/* Decides what a box of work-items is, and rewrites ids in terms of a position in the box.
 *
 *     __weft_global_id(0)  ->  offset + __weft_first_group(0) * local size + __weft_position(0)
 *
 * Needs: plan->synchronization.
 * Leaves: plan->is_flat and plan->spans, and no call for a global, local or group id.
 * Precondition of `spanning-boxes`, by which a box holds several groups: the kernel has no barrier, wait,
 * sub-group function or local memory. */
#include "compiler/groups/passes.h"
#include "compiler/unit/kept.h"
#include "compiler/unit/plan.h"
#include <sys/param.h>

static bool is_group_relative(LLVMValueRef instruction)
{
    return ir_calls_prefix(instruction, CALL_LOCAL_ID) || ir_calls_prefix(instruction, CALL_GROUP_ID);
}

/* A box spans groups where they share nothing, and where telling them apart takes only shifts. */
static void choose_box(struct plan *plan, const struct list *instructions)
{
    bool shares_memory = false;
    bool tells_groups_apart[3] = {false};
    for (unsigned i = 0; i < instructions->count; i++) {
        LLVMValueRef instruction = instructions->items[i];
        plan->is_flat |= ir_calls_prefix(instruction, CALL_CROSS_LANE);
        shares_memory |=
            ir_calls(instruction, CALL_LOCAL_MEMORY) || ir_calls(instruction, CALL_GROUP_SCRATCH);
        if (is_group_relative(instruction))
            tells_groups_apart[ir_constant_operand(instruction, 0)] = true;
    }
    bool spans = plan_allows(plan, TECHNIQUE_SPANNING_BOXES) && !plan->synchronization.has_barriers &&
                 !plan->synchronization.has_waits && !plan->is_flat && !shares_memory;
    for (unsigned d = 0; d < 2; d++) {
        uint64_t size = plan->facts.local_size[d];
        spans &= !tells_groups_apart[d] || (size && powerof2(size));
        plan->spans[d] = spans && !(size && size == plan->facts.global_size[d]);
    }
}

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
        return spans ? LLVMBuildAdd(builder, group,
                                    LLVMBuildLShr(builder, distance,
                                                  ir_integer(type, __builtin_ctzll(known_size)), ""),
                                    "")
                     : group;
    LLVMValueRef offset =
        plan_build_launch_field(unit, offsetof(struct launch, global_offset[dimension]), sizeof(uint64_t));
    LLVMValueRef origin = LLVMBuildAdd(builder, LLVMBuildMul(builder, group, size, ""),
                                       LLVMBuildTrunc(builder, offset, type, ""), "");
    return LLVMBuildAdd(builder, origin, distance, "");
}

bool place_items(struct unit *unit)
{
    struct list instructions = kept_and_kernel_instructions(unit);
    choose_box(unit->plan, &instructions);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        if (is_group_relative(instruction) || ir_calls_prefix(instruction, CALL_GLOBAL_ID)) {
            LLVMPositionBuilderBefore(unit->builder, instruction);
            ir_replace(instruction, build_id(unit, instruction));
        }
    }
    return unit_run_function_passes(unit, unit->kernel, "early-cse");
}
