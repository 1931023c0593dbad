/* Decides which work-items the entry runs at a time: one group, or several.
 *
 * Needs: plan->synchronization, and narrow addresses.
 * Leaves: plan->is_flat, plan->spans and plan->joined_groups.
 * Precondition of `spanning-boxes`, by which a box holds any number of groups: the kernel has no barrier,
 * wait, sub-group function or local memory. Precondition of `joined-groups`, by which it holds a few that
 * have barriers or local memory: all their work-items come to each barrier together, and none may see
 * another's writes without one. The kernel has no collective function, kept call or check. */
#include "compiler/bridge/edit.h"
#include "compiler/cost/choices.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/kept.h"
#include <math.h>
#include <sys/param.h>

/* What was one value for a group differs between joined groups, which the estimates are rough about. */
static const double JOINING_MARGIN = 1.2;

struct group_uses {
    bool has_local_memory, has_scratch, tells_groups_apart[3];
};

static struct group_uses find_uses(struct unit *unit)
{
    struct group_uses uses = {0};
    struct list instructions = kept_and_kernel_instructions(unit);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        unit->plan->is_flat |= is_cross_lane(instruction);
        uses.has_local_memory |= ir_calls(instruction, CALL_LOCAL_MEMORY);
        uses.has_scratch |= ir_calls(instruction, CALL_GROUP_SCRATCH);
        if (is_group_relative(instruction))
            uses.tells_groups_apart[ir_constant_operand(instruction, 0)] = true;
    }
    return uses;
}

/* Telling the groups of a box apart must take only shifts. */
static bool is_shift(const struct plan *plan, unsigned dimension)
{
    return is_power_of_two(plan->facts.local_size[dimension]);
}

static void span_groups(struct plan *plan, const struct group_uses *uses)
{
    bool spans = plan_allows(plan, TECHNIQUE_SPANNING_BOXES);
    for (unsigned d = 0; d < 2; d++) {
        uint64_t size = plan->facts.local_size[d];
        spans &= !uses->tells_groups_apart[d] || is_shift(plan, d);
        plan->spans[d] = spans && !(size && size == plan->facts.global_size[d]);
    }
}

static bool meets_at_every_barrier(struct unit *unit)
{
    const struct flow *flow = flow_describe(unit, unit->kernel);
    const struct shapes *shapes = shapes_analyse(unit, flow, NULL);
    struct list instructions = flow_instructions(flow, 0, flow->count);
    for (unsigned i = 0; i < instructions.count; i++)
        if (ir_calls(instructions.items[i], CALL_BARRIER) &&
            shapes->divergence[flow_node_of(flow, instructions.items[i])->index].is_partial)
            return false;
    return true;
}

static void set_joined_groups(struct plan *plan, unsigned groups)
{
    plan->spans[0] = groups > 1;
    plan->joined_groups = groups > 1 ? groups : 0;
}

/* For each work-item, found on a copy of the kernel. Infinite if that many groups may not be joined. */
static double try_joining(struct unit *unit, unsigned groups)
{
    LLVMValueRef kernel = unit->kernel;
    unit->kernel = bridge_clone_function(kernel);
    set_joined_groups(unit->plan, groups);
    bool is_allowed = flow_prepare(unit, unit->kernel) && place_items(unit) && meets_at_every_barrier(unit);
    double cycles = is_allowed ? cost_box_cycles(unit) : INFINITY;
    LLVMDeleteFunction(unit->kernel);
    unit->kernel = kernel;
    return cycles;
}

static bool may_join(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    return plan_allows(plan, TECHNIQUE_JOINED_GROUPS) && is_shift(plan, 0) && plan->facts.is_even &&
           !plan->synchronization.hands_over && !unit->code.can_wait && !unit->request->checks &&
           !kept_functions(unit).count;
}

static void join_groups(struct unit *unit)
{
    unsigned groups = may_join(unit) ? cost_count_joined_groups(unit) : 1;
    double joined = groups > 1 ? try_joining(unit, groups) : INFINITY;
    bool is_asked = unit->request->target.lanes; /* for so many lanes, which must then be filled */
    if (isinf(joined) || (!is_asked && JOINING_MARGIN * joined > try_joining(unit, 1)))
        groups = 1;
    set_joined_groups(unit->plan, groups);
    if (groups > 1)
        unit_report(unit, NULL, "%u groups run together", groups);
}

bool choose_box(struct unit *unit)
{
    struct plan *plan = unit->plan;
    struct group_uses uses = find_uses(unit);
    bool runs_alone = plan->synchronization.has_waits || plan->is_flat || uses.has_scratch;
    if (!runs_alone && (plan->synchronization.has_barriers || uses.has_local_memory))
        join_groups(unit);
    else if (!runs_alone)
        span_groups(plan, &uses);
    unit->code.box_groups = plan->joined_groups ?: 1;
    return true;
}
