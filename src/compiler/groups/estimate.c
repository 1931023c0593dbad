/* The body of a loop, or of the function, takes as long as the slowest of three things: issuing its
 * instructions and spills, the chain that runs from one trip to the next, and as much of its own longest
 * chain as the core cannot overlap with the next trip's. */
#include "compiler/groups/estimate.h"
#include "compiler/bridge/analysis.h"
#include "compiler/groups/timings.h"
#include "compiler/vectorize/bundles.h"
#include <math.h>
#include <sys/param.h>

enum {
    GUESSED_TRIPS = 16,
    MAX_TRIPS = 1024,
    REORDER_WINDOW = 120, /* instructions that can wait for their operands */
    MAX_FOLLOWED_PHIS = 8,
    ALL_DIMENSIONS = 7,
};

static const double TRIP_CYCLES = 1;
static const double TILE_CYCLES = 3;
static const double SPILL_CYCLES = 1;         /* for each register too many, for each of its uses */
static const double MISPREDICTION_CYCLES = 4; /* of a scalar branch on data, on average */
static const double RARE_SHARE = 0.01;
static const double BLEND_CYCLES = 0.3;
static const double MASK_TEST_LATENCY = 6;
static const double IDLE_LANES_PER_DOUBLING = 0.12; /* in a loop that items leave at different times */

struct value_facts {
    unsigned dimensions; /* bit d: it depends on the position in dimension d */
    bool is_from_memory;
    double ready; /* the length of the longest chain to it in its body */
    double latency;
    double carried; /* the length of the longest chain to it from one phi of the header, or 0 */
    unsigned position, last_use;
    const struct loop *counted_in; /* the last loop that was found to hold it as an invariant */
};

struct estimator {
    const struct shapes *shapes;
    const struct tile *tile;
    struct map facts, bundles;
    bool *is_rare; /* for each node */
    double code_size;
};

struct body {
    const struct loop *loop; /* NULL for the function's own */
    struct list instructions;
    double issue, inner, longest_chain, size;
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

static void find_dimensions(struct estimator *estimator, LLVMValueRef instruction)
{
    const struct node *node = flow_node_of(estimator->shapes->flow, instruction);
    const struct divergence *divergence = &estimator->shapes->divergence[node->index];
    unsigned *dimensions = &facts_of(estimator, instruction)->dimensions;
    bool is_masked = LLVMIsAPHINode(instruction) ? divergence->joins
                                                 : divergence->is_partial && ir_access_pointer(instruction);
    if (estimator->tile->lanes > 1 && is_uniform(estimator->shapes, instruction))
        return;
    if (ir_calls(instruction, CALL_POSITION))
        *dimensions = 1U << ir_constant_operand(instruction, 0);
    else if (is_masked || ir_calls(instruction, CALL_ITEM) || bridge_has_side_effects(instruction))
        *dimensions = ALL_DIMENSIONS;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        const struct value_facts *operand = facts_of(estimator, LLVMGetOperand(instruction, i));
        *dimensions |= operand->dimensions;
        facts_of(estimator, instruction)->is_from_memory |=
            operand->is_from_memory || bridge_reads_memory(instruction);
    }
}

/* Vectors that would hold the same are computed once. */
static double distinct_vectors(struct estimator *estimator, LLVMValueRef value)
{
    const struct tile *tile = estimator->tile;
    unsigned dimensions = facts_of(estimator, value)->dimensions;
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

static struct timing time_instruction(struct estimator *estimator, LLVMValueRef instruction)
{
    const struct bundle *bundle = map_get(&estimator->bundles, instruction);
    if (!is_vector(estimator, instruction))
        return timing_scalar(estimator->shapes, instruction);
    struct timing timing =
        bundle ? timing_bundle(estimator->shapes, bundle) : timing_vector(estimator->shapes, instruction);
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

static void add_instruction(struct estimator *estimator, struct body *body, LLVMValueRef instruction)
{
    struct value_facts *facts = facts_of(estimator, instruction);
    struct timing timing = time_instruction(estimator, instruction);
    facts->position = facts->last_use = body->instructions.count;
    list_push(&body->instructions, instruction);
    facts->latency = timing.latency;
    if (is_header_phi(estimator, instruction))
        return;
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
        for (int k = 0; !is_header_phi(estimator, instruction) && k < LLVMGetNumOperands(instruction); k++)
            if (facts_of(estimator, LLVMGetOperand(instruction, k))->carried)
                facts->carried =
                    fmax(facts->carried,
                         facts_of(estimator, LLVMGetOperand(instruction, k))->carried + facts->latency);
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
        /* The back end leaves a load that is used at once to its user. */
        if (!LLVMIsALoadInst(instruction) || facts->last_use > i + 4) {
            live += registers;
            ending[facts->last_use] += registers;
        }
        live -= ending[i];
        if (live > available)
            cycles += SPILL_CYCLES * registers * (live - available) / live * (live > 1.5 * available ? 2 : 1);
    }
    return cycles;
}

static double body_cycles(struct estimator *estimator, const struct loop *loop);

static double loop_cycles(struct estimator *estimator, const struct loop *loop)
{
    double trips =
        loop->trips && loop->trips <= MAX_TRIPS * MAX_TRIPS ? MIN(loop->trips, MAX_TRIPS) : GUESSED_TRIPS;
    double cycles = trips * body_cycles(estimator, loop);
    LLVMValueRef test = LLVMGetBasicBlockTerminator(loop->latch->block);
    if (estimator->tile->lanes == 1 && LLVMIsConditional(test) &&
        facts_of(estimator, LLVMGetCondition(test))->dimensions)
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
    bool is_loop_test = body->loop && node == body->loop->latch;
    if (estimator->tile->lanes == 1 && facts_of(estimator, condition)->is_from_memory && !is_loop_test)
        body->issue += MISPREDICTION_CYCLES;
    else if (estimator->shapes->divergence[node->index].branches)
        body->issue += estimator->tile->vectors;
}

/* Whether an edge is taken by one work-item of many, as in `if (id == 0)`. */
static bool singles_out_item(struct estimator *estimator, LLVMValueRef condition, unsigned edge)
{
    if (!LLVMIsAICmpInst(condition) || LLVMGetICmpPredicate(condition) != (edge ? LLVMIntNE : LLVMIntEQ))
        return false;
    for (unsigned side = 0; side < 2; side++)
        if (facts_of(estimator, LLVMGetOperand(condition, side))->is_from_memory)
            return false;
    return facts_of(estimator, condition)->dimensions;
}

static bool is_rare(struct estimator *estimator, const struct node *node)
{
    const struct node *parent = node->dominator;
    if (!parent || parent->successor_count != 2 ||
        (parent->successors[0] != node && parent->successors[1] != node))
        return parent && estimator->is_rare[parent->index];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(parent->block);
    unsigned edge = parent->successors[1] == node;
    bool is_only_way_in = !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(node->block)));
    return estimator->is_rare[parent->index] ||
           (is_only_way_in && (bridge_is_unlikely(branch, edge) ||
                               singles_out_item(estimator, LLVMGetCondition(branch), edge)));
}

static double body_cycles(struct estimator *estimator, const struct loop *loop)
{
    const struct flow *flow = estimator->shapes->flow;
    struct body body = {.loop = loop, .instructions = {.arena = estimator->facts.arena}};
    for (unsigned index = loop ? loop->header->index : 0; index < (loop ? loop->end->index : flow->count);
         index++) {
        const struct node *node = flow->nodes[index];
        estimator->is_rare[index] = is_rare(estimator, node);
        double share = estimator->is_rare[index] ? RARE_SHARE : 1;
        if (node->loop != loop) {
            body.inner += share * loop_cycles(estimator, node->loop);
            index = node->loop->end->index;
        } else if (estimator->is_rare[index]) {
            FOR_EACH_INSTRUCTION(instruction, node->block)
                estimator->code_size += time_instruction(estimator, instruction).size;
        } else {
            FOR_EACH_INSTRUCTION(instruction, node->block)
                add_instruction(estimator, &body, instruction);
            add_branch(estimator, &body, node);
        }
    }
    estimator->code_size += body.size;
    double carried = loop ? close_cycles(estimator, &body) : 0;
    if (loop && loop_diverges(estimator->shapes, loop)) {
        carried += MASK_TEST_LATENCY;
        add_captures(estimator, &body);
    }
    double issue = body.issue + spill_cycles(estimator, &body) + (loop ? TRIP_CYCLES : TILE_CYCLES);
    double exposed = body.longest_chain * body.size / (body.size + REORDER_WINDOW);
    return body.inner + cbrt(pow(issue, 3) + pow(fmax(carried, exposed), 3));
}

struct estimate estimate_tile(struct unit *unit, const struct flow *flow, const struct tile *tile)
{
    struct estimator estimator = {
        shapes_analyse(unit, flow, tile),          tile, {.arena = unit->arena}, {.arena = unit->arena},
        ARENA_NEW(unit->arena, bool, flow->count), 0};
    struct list instructions = flow_instructions(flow, 0, flow->count);
    for (unsigned sweep = 0; sweep < (flow->loops.count ? 3U : 1U); sweep++)
        for (unsigned i = 0; i < instructions.count; i++)
            find_dimensions(&estimator, instructions.items[i]);
    for (unsigned i = 0; tile->lanes > 1 && i < flow->count; i++)
        if (flow->nodes[i]->block)
            bundles_find(estimator.shapes, flow->nodes[i]->block, &estimator.bundles);
    double cycles = body_cycles(&estimator, NULL);
    return (struct estimate){cycles / tile_items(tile), estimator.code_size};
}
