/* Lets the lanes of one vector wait for each other, in a region that needs vectors for its sub-group
 * functions.
 *
 * The region becomes a loop of sweeps. In each, a work-item goes on from where it stopped, up to its next
 * stop, so one that has left a waiting loop is not held back by those that have not. Before a sub-group
 * function it stops at a meeting, until nobody else can still come there.
 *
 *     while (atomic_xchg(lock, 1)) {}        for (place = START; place != FINISHED; give_turn())
 *     atomic_xchg(lock, 0);                      if (place == START || place == RETRY)
 *     sub_group_any(x);                              if (atomic_xchg(lock, 1)) place = RETRY;
 *                                                    else atomic_xchg(lock, 0), place = MEETING;
 *                                                else if (nobody was at RETRY)
 *                                                    sub_group_any(x), place = FINISHED;
 *
 * Needs: the form of `flow_prepare`, and no pins.
 * Leaves: the marks for turns at the end of a sweep alone. Nothing but the vectorizer may follow. */
#include "compiler/groups/sweeps.h"
#include "compiler/analysis/flow.h"
#include "compiler/bridge/edit.h"
#include "compiler/groups/foresight.h"
#include "compiler/groups/lockstep.h"
#include "compiler/groups/turns.h"

enum { AT_START, FINISHED, FIRST_STOP };

/* Lanes in step could all take a lock's first half, fail and undo it, for ever. So in the last quarter of
 * every 256 sweeps they drift apart: at random, they sit a sweep out, or stop midway. */
enum { DRIFTING_SWEEPS = 0xc0, MIDWAY_BIT = 1 << 20 };

enum stop_kind { STOP_AFTER_TRIP, STOP_MIDWAY, STOP_AT_MEETING, STOP_IN_STEP };

/* At a barrier that the program has not written, those who do not come may be waiting for those who have. So
 * once it has held lanes for this many sweeps in a row, it holds none again. */
enum { MOST_PATIENCE = 1024 };

struct stop {
    enum stop_kind kind;
    unsigned place;
    LLVMBasicBlockRef after;
    LLVMValueRef sweeps_waited; /* a variable, for STOP_IN_STEP */
};

struct sweeper {
    struct unit *unit;
    LLVMValueRef function;
    struct list stops;
    struct map stop_before;         /* the block `after` -> its stop */
    LLVMValueRef place, is_midway;  /* a work-item's variables */
    LLVMValueRef sits_out, dawdles; /* in this sweep */
    LLVMBasicBlockRef end_of_sweep;
};

static void add_stop(struct sweeper *sweeper, enum stop_kind kind, LLVMValueRef position)
{
    struct stop *stop = ARENA_NEW(sweeper->unit->arena, struct stop, 1);
    *stop = (struct stop){kind, FIRST_STOP + sweeper->stops.count, .after = bridge_split_block(position)};
    list_push(&sweeper->stops, stop);
    map_put(&sweeper->stop_before, stop->after, stop);
}

/* The set of loops that hold such an instruction. */
static struct map loops_around(const struct flow *flow, bool (*is_wanted)(LLVMValueRef))
{
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct map loops = {.arena = instructions.arena};
    for (unsigned i = 0; i < instructions.count; i++)
        for (struct loop *loop = flow_node_of(flow, instructions.items[i])->loop;
             loop && is_wanted(instructions.items[i]) && map_add(&loops, loop);)
            loop = loop->parent;
    return loops;
}

static bool keeps_step(LLVMValueRef instruction)
{
    return ir_calls(instruction, CALL_IN_STEP);
}

static bool needs_company(LLVMValueRef instruction)
{
    return is_cross_lane(instruction) && !keeps_step(instruction);
}

/* A loop with a mark in it gets a stop on its back edge, so that a sweep never goes round it. */
static void stop_at_marks(struct sweeper *sweeper)
{
    const struct flow *flow = flow_describe(sweeper->unit, sweeper->function);
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct map marked = loops_around(flow, gives_turn), meeting = loops_around(flow, needs_company);
    for (unsigned i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        if (map_get(&marked, loop))
            add_stop(sweeper, map_get(&meeting, loop) ? STOP_AT_MEETING : STOP_AFTER_TRIP,
                     LLVMGetBasicBlockTerminator(loop->latch->block));
    }
    for (LLVMValueRef instruction; (instruction = list_pop(&instructions));) {
        if (ir_calls(instruction, CALL_GIVE_TURN_MIDWAY))
            add_stop(sweeper, STOP_MIDWAY, instruction);
        if (gives_turn(instruction))
            LLVMInstructionEraseFromParent(instruction);
    }
}

static const struct stop *stop_at(const struct sweeper *sweeper, const struct node *node)
{
    return node->block ? map_get(&sweeper->stop_before, node->block) : NULL;
}

static bool has_stop(const struct sweeper *sweeper, const struct loop *loop)
{
    return stop_at(sweeper, loop->latch);
}

/* The first sub-group function of a block, or the way into a loop that runs some with no stop. */
static LLVMValueRef first_to_need_company(const struct sweeper *sweeper, const struct node *node,
                                          const struct map *loops_with_calls, bool (*is_call)(LLVMValueRef))
{
    FOR_EACH_INSTRUCTION(instruction, node->block)
        if (is_call(instruction))
            return instruction;
    const struct node *next = node->successor_count == 1 ? node->successors[0] : NULL;
    return next && node_is_header(next) && map_get(loops_with_calls, next->loop) &&
                   !has_stop(sweeper, next->loop)
               ? LLVMGetBasicBlockTerminator(node->block)
               : NULL;
}

/* Each trip of such a loop takes a sweep of its own. */
static bool leaves_loop_with_stop(const struct sweeper *sweeper, const struct node *from,
                                  const struct node *to)
{
    for (const struct loop *loop = from->loop; loop && !loop_contains(loop, to); loop = loop->parent)
        if (has_stop(sweeper, loop))
            return true;
    return false;
}

/* Those who left one meeting, or the start, are together until some of them stop. */
static void add_meetings(struct sweeper *sweeper, bool (*is_call)(LLVMValueRef), enum stop_kind kind)
{
    const struct flow *flow = flow_describe(sweeper->unit, sweeper->function);
    struct map loops_with_calls = loops_around(flow, is_call);
    struct company {
        bool is_reached;
        const struct node *since; /* NULL if work-items may come in different sweeps */
    } *companies = ARENA_NEW(sweeper->unit->arena, struct company, flow->count);
    companies[0].since = flow->nodes[0];
    for (unsigned i = 0; i < flow->count; i++) {
        const struct node *node = flow->nodes[i], *since = companies[i].since;
        if (stop_at(sweeper, node) || (node_is_header(node) && has_stop(sweeper, node->loop)))
            since = NULL;
        LLVMValueRef call =
            node->block && !since ? first_to_need_company(sweeper, node, &loops_with_calls, is_call) : NULL;
        if (call) {
            add_stop(sweeper, kind, call);
            since = node;
        }
        for (unsigned edge = 0; edge < node->successor_count; edge++) {
            struct company *next = &companies[node->successors[edge]->index];
            bool is_together = (!next->is_reached || next->since == since) &&
                               !leaves_loop_with_stop(sweeper, node, node->successors[edge]);
            *next = (struct company){true, is_together ? since : NULL};
        }
    }
}

static bool is_return(const struct node *node)
{
    return node->block && !node->successor_count;
}

/* The last node outside all loops that every work-item passes before any stop. */
static const struct node *find_start(const struct sweeper *sweeper, const struct flow *flow)
{
    const struct node *start = NULL;
    for (unsigned i = 0; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        if (!stop_at(sweeper, node) && !is_return(node))
            continue;
        start = start ? start : node->dominator;
        while (start->loop || !node_dominates(start, node))
            start = start->dominator;
    }
    return start;
}

static LLVMValueRef build_anyone(struct unit *unit, LLVMValueRef condition)
{
    LLVMValueRef lanes =
        ir_build_call(unit->builder, CALL_BALLOT, LLVMInt64TypeInContext(unit->context), &condition, 1);
    return LLVMBuildIsNotNull(unit->builder, lanes, "");
}

static LLVMValueRef build_is_at(const struct sweeper *sweeper, unsigned place)
{
    LLVMBuilderRef builder = sweeper->unit->builder;
    return LLVMBuildICmp(builder, LLVMIntEQ, ir_read_variable(builder, sweeper->place),
                         ir_int32(sweeper->unit->context, place), "");
}

static LLVMValueRef build_patience(struct unit *unit, const struct stop *stop, LLVMValueRef is_there,
                                   LLVMValueRef may_come)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef waited = ir_read_variable(builder, stop->sweeps_waited);
    LLVMValueRef is_patient =
        LLVMBuildICmp(builder, LLVMIntULT, waited, ir_int32(unit->context, MOST_PATIENCE), "");
    LLVMValueRef waits =
        LLVMBuildAnd(builder, build_anyone(unit, is_there), build_anyone(unit, may_come), "");
    LLVMValueRef next =
        LLVMBuildSelect(builder, waits, LLVMBuildAdd(builder, waited, ir_int32(unit->context, 1), ""),
                        ir_int32(unit->context, 0), "");
    LLVMBuildStore(builder, LLVMBuildSelect(builder, is_patient, next, waited, ""), stop->sweeps_waited);
    return LLVMBuildAnd(builder, waits, is_patient, "");
}

/* Whether the work-item stays where it is in this sweep. */
static LLVMValueRef build_stays(const struct sweeper *sweeper, const struct flow *flow)
{
    struct unit *unit = sweeper->unit;
    LLVMValueRef *is_at = ARENA_NEW(unit->arena, LLVMValueRef, flow->count);
    for (unsigned i = 0; i < flow->count; i++)
        if (stop_at(sweeper, flow->nodes[i]))
            is_at[i] = build_is_at(sweeper, stop_at(sweeper, flow->nodes[i])->place);
    LLVMValueRef *may_come = build_may_come(unit, flow, is_at), stays = ir_bool(unit->context, false);
    for (unsigned i = 0; i < flow->count; i++) {
        const struct stop *stop = stop_at(sweeper, flow->nodes[i]);
        LLVMValueRef is_held = NULL;
        if (stop && stop->kind == STOP_AT_MEETING && may_come[i])
            is_held = build_anyone(unit, may_come[i]);
        else if (stop && stop->kind == STOP_IN_STEP && may_come[i])
            is_held = build_patience(unit, stop, is_at[i], may_come[i]);
        else if (stop && stop->kind == STOP_AFTER_TRIP)
            is_held = sweeper->sits_out;
        if (is_held)
            stays = LLVMBuildOr(unit->builder, LLVMBuildAnd(unit->builder, is_at[i], is_held, ""), stays, "");
    }
    return stays;
}

/* Returns the sweep's first block. About one lane of a vector does not sit out. */
static LLVMBasicBlockRef begin_sweep(struct sweeper *sweeper)
{
    struct unit *unit = sweeper->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    sweeper->place = ir_build_set_variable(builder, ir_integer(type, AT_START));
    LLVMValueRef counter = ir_build_set_variable(builder, LLVMConstNull(type));
    LLVMValueRef last_draw = ir_build_set_variable(builder, LLVMConstNull(type));
    for (unsigned i = 0; i < sweeper->stops.count; i++) {
        struct stop *stop = sweeper->stops.items[i];
        if (stop->kind == STOP_IN_STEP)
            stop->sweeps_waited = ir_build_set_variable(builder, LLVMConstNull(type));
    }
    LLVMBasicBlockRef first = ir_continue_in_new_block(builder);
    sweeper->is_midway = ir_build_set_variable(builder, ir_bool(unit->context, false));

    LLVMValueRef count = LLVMBuildAdd(builder, ir_read_variable(builder, counter), ir_integer(type, 1), "");
    LLVMValueRef draw = build_next_draw(unit, ir_read_variable(builder, last_draw));
    LLVMBuildStore(builder, count, counter);
    LLVMBuildStore(builder, draw, last_draw);
    LLVMValueRef phase = LLVMBuildAnd(builder, count, ir_integer(type, DRIFTING_SWEEPS), "");
    LLVMValueRef drifts = LLVMBuildICmp(builder, LLVMIntEQ, phase, ir_integer(type, DRIFTING_SWEEPS), "");
    LLVMValueRef limit = ir_integer(type, UINT32_MAX / unit->plan->vector.lanes);
    LLVMValueRef bit = LLVMBuildAnd(builder, draw, ir_integer(type, MIDWAY_BIT), "");
    sweeper->sits_out =
        LLVMBuildAnd(builder, drifts, LLVMBuildICmp(builder, LLVMIntUGT, draw, limit, ""), "");
    sweeper->dawdles = LLVMBuildAnd(builder, drifts, LLVMBuildIsNotNull(builder, bit, ""), "");
    return first;
}

/* Replaces a block's terminator. */
static void build_stopping(const struct sweeper *sweeper, LLVMBasicBlockRef block, const struct stop *stop)
{
    struct unit *unit = sweeper->unit;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(unit->builder, block);
    if (stop->kind == STOP_MIDWAY) {
        LLVMBasicBlockRef stopping = ir_add_block(unit->builder);
        LLVMBuildCondBr(unit->builder, sweeper->dawdles, stopping, stop->after);
        LLVMPositionBuilderAtEnd(unit->builder, stopping);
        LLVMBuildStore(unit->builder, ir_bool(unit->context, true), sweeper->is_midway);
    }
    LLVMBuildStore(unit->builder, ir_int32(unit->context, stop->place), sweeper->place);
    LLVMBuildBr(unit->builder, sweeper->end_of_sweep);
}

/* For other tiles, this one stands midway if any of its work-items does. */
static void end_sweep(const struct sweeper *sweeper, LLVMBasicBlockRef first)
{
    struct unit *unit = sweeper->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMPositionBuilderAtEnd(builder, sweeper->end_of_sweep);
    LLVMBasicBlockRef marks[] = {ir_add_block(builder), ir_add_block(builder)};
    LLVMBasicBlockRef test = ir_add_block(builder), finished = ir_add_block(builder);
    LLVMBuildCondBr(builder, build_anyone(unit, ir_read_variable(builder, sweeper->is_midway)), marks[1],
                    marks[0]);
    for (unsigned is_midway = 0; is_midway < 2; is_midway++) {
        LLVMPositionBuilderAtEnd(builder, marks[is_midway]);
        ir_build_call(builder, is_midway ? CALL_GIVE_TURN_MIDWAY : CALL_GIVE_TURN,
                      LLVMVoidTypeInContext(unit->context), NULL, 0);
        LLVMBuildBr(builder, test);
    }
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMBuildCondBr(builder, build_is_at(sweeper, FINISHED), finished, first);
    LLVMPositionBuilderAtEnd(builder, finished);
    LLVMBuildRetVoid(builder);
}

static void build_sweeps(struct sweeper *sweeper)
{
    struct unit *unit = sweeper->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef start =
        LLVMGetBasicBlockTerminator(find_start(sweeper, flow_describe(unit, sweeper->function))->block);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(start), body = bridge_split_block(start);
    const struct flow *flow = flow_describe(unit, sweeper->function);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBasicBlockRef first = begin_sweep(sweeper), going_on = ir_add_block(builder);
    sweeper->end_of_sweep = ir_add_block(builder);
    LLVMBuildCondBr(builder, build_stays(sweeper, flow), sweeper->end_of_sweep, going_on);
    LLVMPositionBuilderAtEnd(builder, going_on);
    LLVMValueRef dispatch =
        LLVMBuildSwitch(builder, ir_read_variable(builder, sweeper->place), body, sweeper->stops.count);
    for (unsigned i = 0; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        const struct stop *stop = stop_at(sweeper, node);
        if (stop) {
            build_stopping(sweeper, node->dominator->block, stop);
            LLVMAddCase(dispatch, ir_int32(unit->context, stop->place), stop->after);
        }
        if (is_return(node))
            build_stopping(sweeper, node->block, &(struct stop){.place = FINISHED});
    }
    end_sweep(sweeper, first);
}

bool run_in_sweeps(struct unit *unit, LLVMValueRef function)
{
    struct sweeper sweeper = {unit, function, {.arena = unit->arena}, .stop_before.arena = unit->arena};
    if (!unit_run_function_passes(unit, function, "break-crit-edges"))
        return false;
    let_lock_holders_pass(unit, function);
    stop_at_marks(&sweeper);
    add_meetings(&sweeper, keeps_step, STOP_IN_STEP);
    add_meetings(&sweeper, needs_company, STOP_AT_MEETING);
    if (!sweeper.stops.count)
        return true;
    build_sweeps(&sweeper);
    bridge_restore_dominance(function);
    if (!unit_run_function_passes(unit, function, "mem2reg"))
        return false;
    ir_zero_undefined_operands(function); /* a guess is tested in every active lane */
    return unit_run_function_passes(unit, function, "dce");
}
