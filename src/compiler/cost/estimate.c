/* The body of a loop, or of the function, takes as long as the slowest of three things: issuing its
 * instructions and spills, the chain that runs from one trip to the next, and as much of its own longest
 * chain as the core cannot overlap with the next trip's. */
#include "compiler/cost/estimate.h"
#include "compiler/analysis/bundles.h"
#include "compiler/bridge/analysis.h"
#include "compiler/cost/item_loops.h"
#include "compiler/cost/timings.h"
#include "compiler/cost/traits.h"
#include "compiler/unit/kept.h"
#include "compiler/unit/plan.h"
#include <math.h>
#include <sys/param.h>

enum {
    MAX_TRIPS = 1024,
    WORKING_REGISTERS = 4,
    MAX_FOLLOWED_PHIS = 8,
    FOLDED_LOAD_DISTANCE = 4, /* the back end leaves a load that is used this soon to its user */
};

static const struct core TYPICAL_CORE = {.window = 96, .spill_cycles = 0.6};
static const double TRIP_CYCLES = 1;
static const double TILE_CYCLES = 3;
static const double MISPREDICTION_CYCLES = 4; /* of a scalar branch on data, on average */
static const double LEAST_USUAL_SHARE = 0.25; /* of a block that counts as always running */
static const double WIDE_TRIP_FACTOR = 2;     /* a trip in vectors against a scalar one */
static const double BLEND_CYCLES = 0.3;
static const double MASK_TEST_LATENCY = 6;
static const double IDLE_LANES_PER_DOUBLING = 0.12; /* in a loop that items leave at different times */

struct value_facts {
    double ready; /* the length of the longest chain to it in its body */
    double latency;
    double size_before; /* of the instructions before it in its body */
    double carried;     /* the length of the longest chain to it from one phi of the header, or 0 */
    unsigned position, last_use;
    const struct loop *counted_in; /* the last loop that was found to hold it as an invariant */
};

struct estimator {
    const struct shapes *shapes;
    const struct tile *tile;
    struct map facts, bundles, callees;
    struct traits traits;
    double code_size;
    bool has_gathers, has_divergent_loop, branches_in_loop;
    bool ignores_latency;
};

struct body {
    const struct loop *loop; /* NULL for the function's own */
    const struct core *core;
    struct list instructions;
    double issue, inner, longest_chain, size;
    unsigned oldest;       /* the first instruction that is still in the window */
    double blocked_until;  /* when the last of those before it starts */
    double held_registers; /* by values from outside */
};

static struct value_facts *facts_of(struct estimator *estimator, LLVMValueRef value)
{
    struct value_facts *facts = map_get(&estimator->facts, value);
    if (!facts) {
        facts = ARENA_NEW(estimator->facts.arena, struct value_facts, 1);
        map_put(&estimator->facts, value, facts);
    }
    return facts;
}

/* Vectors that would hold the same are computed once. */
static double distinct_vectors(struct estimator *estimator, LLVMValueRef value)
{
    const struct tile *tile = estimator->tile;
    unsigned dimensions = origin_of(&estimator->traits, value).dimensions;
    unsigned side_by_side = MAX(1, tile->columns / tile->lanes);
    return (dimensions >> tile->across & 1 ? side_by_side : 1) *
           (dimensions >> tile->down & 1 ? tile->vectors / side_by_side : 1);
}

static bool is_vector(const struct estimator *estimator, LLVMValueRef value)
{
    return estimator->tile->lanes > 1 && !shape_has_base(shape_of(estimator->shapes, value));
}

static double registers_of(struct estimator *estimator, LLVMValueRef value)
{
    if (!is_vector(estimator, value))
        return 0;
    return distinct_vectors(estimator, value) *
           timing_registers(estimator->shapes->unit, LLVMTypeOf(value), estimator->tile->lanes);
}

static struct estimate estimate_shapes(const struct shapes *shapes, bool ignores_latency);

/* The first call that is asked about stands for all with the same tile. */
static struct estimate estimate_callee(const struct shapes *shapes, LLVMValueRef call,
                                       const struct tile *tile)
{
    struct unit *unit = shapes->unit;
    struct known_estimate {
        struct tile tile;
        struct estimate estimate;
        const struct known_estimate *next;
    } const *latest = map_get(&unit->plan->call_estimates, kept_callee(call));
    for (const struct known_estimate *known = latest; known; known = known->next)
        if (tiles_are_equal(&known->tile, tile))
            return known->estimate;
    const struct flow *flow = flow_describe(unit, kept_callee(call));
    flow_count_trips(flow);
    struct known_estimate *found = ARENA_NEW(unit->arena, struct known_estimate, 1);
    *found = (struct known_estimate){
        *tile,
        estimate_shapes(shapes_analyse_callee(unit, flow, tile, shapes_of_arguments(shapes, call)), false),
        latest};
    map_put(&unit->plan->call_estimates, kept_callee(call), found);
    return found->estimate;
}

/* Nothing overlaps with a call, and its callee's code counts once. */
static struct timing time_kept_call(struct estimator *estimator, LLVMValueRef call)
{
    struct estimate callee = estimate_callee(estimator->shapes, call, estimator->tile);
    double passing = LLVMGetNumArgOperands(call) * estimator->tile->vectors;
    estimator->has_gathers |= callee.has_gathers;
    estimator->has_divergent_loop |= callee.has_divergent_loop;
    estimator->branches_in_loop |= callee.branches_in_loop;
    if (map_add(&estimator->callees, kept_callee(call)))
        estimator->code_size += callee.code_size;
    return (struct timing){callee.cycles_per_item * tile_items(estimator->tile) + passing, 0, 0, 1 + passing};
}

static struct timing time_instruction(struct estimator *estimator, LLVMValueRef instruction)
{
    if (kept_callee(instruction))
        return time_kept_call(estimator, instruction);
    const struct bundle *bundle = map_get(&estimator->bundles, instruction);
    if (!is_vector(estimator, instruction))
        return timing_scalar(estimator->shapes, instruction);
    struct timing timing =
        bundle ? timing_bundle(estimator->shapes, bundle) : timing_vector(estimator->shapes, instruction);
    estimator->has_gathers |= bundle && !shape_has_base(shape_of(estimator->shapes, bundle->pointer));
    double copies = bundle && bundle->anchor != instruction ? 0 : distinct_vectors(estimator, instruction);
    return (struct timing){timing.issue * copies + timing.once, timing.latency, 0, timing.size * copies};
}

static const struct loop *loop_of(const struct estimator *estimator, LLVMValueRef instruction)
{
    return flow_node_of(estimator->shapes->flow, instruction)->loop;
}

static bool is_header_phi(const struct estimator *estimator, LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) && node_is_header(flow_node_of(estimator->shapes->flow, instruction));
}

/* An instruction cannot enter the window until those far before it have left. */
static double window_opens(struct estimator *estimator, struct body *body)
{
    for (;; body->oldest++) {
        const struct value_facts *oldest = facts_of(estimator, body->instructions.items[body->oldest]);
        if (body->size - oldest->size_before <= body->core->window)
            return body->blocked_until;
        body->blocked_until = fmax(body->blocked_until, oldest->ready - oldest->latency);
    }
}

static void add_instruction(struct estimator *estimator, struct body *body, LLVMValueRef instruction)
{
    struct value_facts *facts = facts_of(estimator, instruction);
    struct timing timing = time_instruction(estimator, instruction);
    facts->position = facts->last_use = body->instructions.count;
    list_push(&body->instructions, instruction);
    facts->latency = timing.latency;
    facts->size_before = body->size;
    if (is_header_phi(estimator, instruction))
        return;
    facts->ready = window_opens(estimator, body);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, i));
        struct value_facts *source = operand ? facts_of(estimator, operand) : NULL;
        if (source && loop_of(estimator, operand) == body->loop) {
            source->last_use = facts->position;
            facts->ready = fmax(facts->ready, source->ready);
        } else if (source && body->loop && source->counted_in != body->loop) {
            source->counted_in = body->loop;
            body->held_registers += registers_of(estimator, operand);
        }
    }
    facts->ready += timing.latency;
    body->longest_chain = fmax(body->longest_chain, facts->ready);
    body->issue += timing.issue;
    body->size += timing.size;
}

static double chain_length(struct estimator *estimator, const struct body *body, LLVMValueRef phi,
                           LLVMValueRef next)
{
    for (unsigned i = 0; i < body->instructions.count; i++) {
        LLVMValueRef instruction = body->instructions.items[i];
        struct value_facts *facts = facts_of(estimator, instruction);
        facts->carried = instruction == phi;
        for (int k = 0; !is_header_phi(estimator, instruction) && k < LLVMGetNumOperands(instruction); k++) {
            double before = facts_of(estimator, LLVMGetOperand(instruction, k))->carried;
            facts->carried = fmax(facts->carried, before ? before + facts->latency : 0);
        }
    }
    return facts_of(estimator, next)->carried - 1;
}

/* Keeps what the next trip needs alive to the end, and returns the longest chain that leads there. */
static double close_cycles(struct estimator *estimator, const struct body *body)
{
    double longest = 0;
    unsigned followed = 0;
    FOR_EACH_PHI(phi, body->loop->header->block) {
        LLVMValueRef next = LLVMIsAInstruction(ir_incoming_value(phi, body->loop->latch->block));
        if (next && loop_of(estimator, next) == body->loop) {
            facts_of(estimator, next)->last_use = body->instructions.count;
            if (followed++ < MAX_FOLLOWED_PHIS)
                longest = fmax(longest, chain_length(estimator, body, phi, next));
        }
    }
    return longest;
}

/* A loop that items leave at different times holds a mask, and blends what they take along. */
static void add_captures(struct estimator *estimator, struct body *body)
{
    const struct unit *unit = estimator->shapes->unit;
    const struct tile *tile = estimator->tile;
    body->held_registers +=
        tile->vectors * timing_registers(unit, LLVMInt1TypeInContext(unit->context), tile->lanes);
    for (unsigned i = 0; i < body->loop->exits.count; i++) {
        FOR_EACH_PHI(phi, ((const struct node *)body->loop->exits.items[i])->block) {
            body->held_registers += registers_of(estimator, phi);
            body->issue += BLEND_CYCLES * registers_of(estimator, phi);
        }
    }
}

/* Each instruction is taken to find its operands spilled in the share by which live values overflow. */
static double spill_cycles(struct estimator *estimator, const struct body *body)
{
    double available = timing_register_count(estimator->shapes->unit);
    double *ending = ARENA_NEW(estimator->facts.arena, double, body->instructions.count + 1);
    double live = body->held_registers;
    double cycles = 0;
    for (unsigned i = 0; i < body->instructions.count; i++) {
        LLVMValueRef instruction = body->instructions.items[i];
        double registers = registers_of(estimator, instruction);
        const struct value_facts *facts = facts_of(estimator, instruction);
        if (!LLVMIsALoadInst(instruction) || facts->last_use > i + FOLDED_LOAD_DISTANCE) {
            live += registers;
            ending[facts->last_use] += registers;
        }
        live -= ending[i];
        if (live > available)
            cycles += body->core->spill_cycles * registers * (live - available) / live *
                      (live > 1.5 * available ? 2 : 1);
    }
    return cycles;
}

/* What a loop carries and has no register for is both loaded and stored on each trip. */
static double carried_spill_cycles(struct estimator *estimator, const struct loop *loop)
{
    double excess = WORKING_REGISTERS - timing_register_count(estimator->shapes->unit);
    FOR_EACH_PHI(phi, loop->header->block)
        excess += registers_of(estimator, phi);
    return fmax(0, excess);
}

static double body_cycles(struct estimator *estimator, const struct loop *loop);

static double loop_cycles(struct estimator *estimator, const struct loop *loop)
{
    double trips =
        loop->trips && loop->trips <= MAX_TRIPS * MAX_TRIPS ? MIN(loop->trips, MAX_TRIPS) : GUESSED_TRIPS;
    double lanes = estimator->tile->lanes == 1 ? lanes_along_loop(estimator->shapes, loop) : 1;
    double cycles = fmin(trips, WIDE_TRIP_FACTOR * trips / lanes + lanes / 4) * body_cycles(estimator, loop);
    LLVMValueRef test = LLVMGetBasicBlockTerminator(loop->latch->block);
    if (estimator->tile->lanes == 1 && LLVMIsConditional(test) &&
        origin_of(&estimator->traits, LLVMGetCondition(test)).dimensions)
        cycles += 2 * MISPREDICTION_CYCLES;
    if (loop_diverges(estimator->shapes, loop))
        cycles *= 1 + IDLE_LANES_PER_DOUBLING * log2(tile_items(estimator->tile));
    return cycles;
}

static void add_branch(struct estimator *estimator, struct body *body, const struct node *node)
{
    if (node->successor_count < 2)
        return;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
    estimator->branches_in_loop |= body->loop && estimator->shapes->divergence[node->index].branches;
    bool is_loop_test = body->loop && node == body->loop->latch;
    if (estimator->tile->lanes == 1 && origin_of(&estimator->traits, condition).is_from_memory &&
        !is_loop_test)
        body->issue += MISPREDICTION_CYCLES;
    else if (estimator->shapes->divergence[node->index].branches)
        body->issue += estimator->tile->vectors;
}

static double body_cycles(struct estimator *estimator, const struct loop *loop)
{
    const struct flow *flow = estimator->shapes->flow;
    const struct core *core = loop ? unit_isa(estimator->shapes->unit)->in_loops : NULL;
    struct body body = {
        .loop = loop, .core = core ?: &TYPICAL_CORE, .instructions = {.arena = estimator->facts.arena}};
    for (unsigned index = loop ? loop->header->index : 0; index < (loop ? loop->end->index : flow->count);
         index++) {
        const struct node *node = flow->nodes[index];
        double share =
            estimator->traits.share[index] / estimator->traits.share[loop ? loop->header->index : 0];
        if (node->loop != loop) {
            body.inner += share * loop_cycles(estimator, node->loop);
            index = node->loop->end->index;
        } else if (share < LEAST_USUAL_SHARE) {
            FOR_EACH_INSTRUCTION(instruction, node->block) {
                struct timing timing = time_instruction(estimator, instruction);
                estimator->code_size += timing.size;
                body.inner += share * timing.issue;
            }
        } else {
            FOR_EACH_INSTRUCTION(instruction, node->block)
                add_instruction(estimator, &body, instruction);
            add_branch(estimator, &body, node);
        }
    }
    estimator->code_size += body.size;
    double carried = loop ? close_cycles(estimator, &body) : 0;
    if (loop && loop_diverges(estimator->shapes, loop)) {
        estimator->has_divergent_loop = true;
        carried += MASK_TEST_LATENCY;
        add_captures(estimator, &body);
    }
    double issue = body.issue + spill_cycles(estimator, &body) +
                   (loop ? TRIP_CYCLES + carried_spill_cycles(estimator, loop) : TILE_CYCLES);
    if (estimator->ignores_latency)
        return body.inner + issue;
    double exposed = body.longest_chain * body.size / (body.size + body.core->window);
    /* A soft maximum: limits that are close get in each other's way. */
    return body.inner + cbrt(pow(issue, 3) + pow(fmax(carried, exposed), 3));
}

static struct estimate estimate_shapes(const struct shapes *shapes, bool ignores_latency)
{
    const struct unit *unit = shapes->unit;
    const struct tile *tile = shapes->tile;
    struct estimator estimator = {.shapes = shapes,
                                  .tile = tile,
                                  .facts = {.arena = unit->arena},
                                  .bundles = bundles_find(shapes),
                                  .callees = {.arena = unit->arena},
                                  .traits = traits_find(shapes),
                                  .ignores_latency = ignores_latency};
    double cycles = body_cycles(&estimator, NULL);
    return (struct estimate){cycles / tile_items(tile), estimator.code_size, estimator.has_gathers,
                             estimator.has_divergent_loop, estimator.branches_in_loop};
}

struct estimate estimate_tile(struct unit *unit, const struct flow *flow, const struct tile *tile)
{
    return estimate_shapes(shapes_analyse(unit, flow, tile), false);
}

double estimate_stall_factor(struct unit *unit, const struct flow *flow, const struct tile *tile)
{
    const struct shapes *shapes = shapes_analyse(unit, flow, tile);
    return estimate_shapes(shapes, false).cycles_per_item / estimate_shapes(shapes, true).cycles_per_item;
}
