/* Everything is inlined if the result fits a budget, or calls would save little. Else a function stays if it
 * would be copied and is at least of some size, the largest that meets the budget. No call then adds more
 * than that size, so the code grows no faster than the source. */
#include "compiler/cost/calls.h"
#include "compiler/analysis/flow.h"
#include "compiler/bridge/analysis.h"
#include "compiler/unit/kept.h"
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* In instructions. A function under `least_kept` costs too much to call for what it does. */
struct budget {
    double total, least_kept;
};

static const double WHOLLY_INLINED_SIZE = 6000;
static const struct budget BASELINE = {2000, 32}, TUNED = {WHOLLY_INLINED_SIZE, 128};
static const double BRANCH_SIZE = 4; /* with its masks */
static const double HOT_GROWTH = 10000;
static const double LARGEST_TRIAL = 250000;
static const double LARGEST_INLINED = 512;
static const double SIZE_TOLERANCE = 1.25; /* no more functions stay to gain less than this */
static const double LEAST_SAVING = 2;      /* to make up for the variables that calls force into memory */

static struct callee *add_callee(const struct unit *unit, struct list *ordered, struct map *known,
                                 LLVMValueRef function)
{
    struct callee *callee = map_get(known, function);
    if (callee)
        return callee;
    callee = ARENA_NEW(unit->arena, struct callee, 1);
    *callee = (struct callee){function, {.arena = unit->arena}, .most_size = INFINITY};
    map_put(known, function, callee);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMValueRef called =
                LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
            if (called && !LLVMIsDeclaration(called))
                list_push(&callee->callees, add_callee(unit, ordered, known, called));
            else if (LLVMIsAAllocaInst(instruction))
                callee->cleared_words +=
                    (double)ir_variable_size(unit->layout, instruction) / sizeof(uint32_t);
            else if (LLVMIsATerminatorInst(instruction))
                callee->own_size += LLVMGetNumSuccessors(instruction) > 1 ? BRANCH_SIZE : 0;
            else if (!ir_calls_prefix(instruction, "llvm.lifetime."))
                callee->own_size += ir_element_count(
                    LLVMTypeOf(LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction));
        }
    list_push(ordered, callee);
    return callee;
}

struct list cost_list_callees(struct unit *unit)
{
    struct list ordered = {.arena = unit->arena};
    add_callee(unit, &ordered, &(struct map){.arena = unit->arena}, unit->kernel);
    return ordered;
}

static void count_sites(const struct list *callees)
{
    for (unsigned i = callees->count; i-- > 0;) {
        const struct callee *caller = callees->items[i];
        for (unsigned k = 0; k < caller->callees.count; k++)
            ((struct callee *)caller->callees.items[k])->sites +=
                caller->sites > 1 && !caller->may_stay ? 2 : 1;
    }
}

/* Returns the size of all the code that is then left. */
static double keep_from_size(const struct list *callees, double least_kept)
{
    double total = 0;
    for (unsigned i = 0; i < callees->count; i++) {
        struct callee *callee = callees->items[i];
        callee->size = callee->own_size;
        for (unsigned k = 0; k < callee->callees.count; k++) {
            const struct callee *inner = callee->callees.items[k];
            callee->size +=
                inner->stays ? 2 + LLVMCountParams(inner->function) : fmin(inner->size, inner->most_size);
        }
        callee->stays = callee->may_stay && callee->sites > 1 &&
                        (callee->wants_to_stay || callee->size >= least_kept + callee->cleared_words);
        if (callee->stays || i + 1 == callees->count)
            total += callee->size;
    }
    return total;
}

static void choose_within(const struct list *callees, const struct budget *budget)
{
    count_sites(callees);
    double least = keep_from_size(callees, budget->least_kept);
    double allowed = fmax(budget->total, SIZE_TOLERANCE * least);
    double total = keep_from_size(callees, INFINITY);
    if (total <= fmax(WHOLLY_INLINED_SIZE, LEAST_SAVING * least))
        return;
    for (unsigned size = LARGEST_INLINED; total > allowed && size >= budget->least_kept; size /= 2)
        total = keep_from_size(callees, size);
}

void cost_choose_kept(const struct list *callees)
{
    choose_within(callees, &BASELINE);
}

void cost_choose_still_kept(const struct list *callees)
{
    choose_within(callees, &TUNED);
}

bool cost_may_fold(const struct list *callees)
{
    bool passes_pointer = false;
    for (unsigned i = 0; i < callees->count; i++) {
        LLVMValueRef function = ((const struct callee *)callees->items[i])->function;
        passes_pointer |= is_kept(function) && takes_pointer(function);
    }
    double size = keep_from_size(callees, INFINITY);
    return passes_pointer && size > WHOLLY_INLINED_SIZE && size <= LARGEST_TRIAL;
}

bool cost_has_folded(struct unit *unit, LLVMValueRef trial)
{
    struct list callees = {.arena = unit->arena};
    return LLVMCountBasicBlocks(trial) <= LONGEST_WHOLE_FUNCTION &&
           add_callee(unit, &callees, &(struct map){.arena = unit->arena}, trial)->own_size <=
               WHOLLY_INLINED_SIZE + HOT_GROWTH;
}

/* The calls in one loop, and not in those inside it. */
struct nest {
    struct list calls;
    unsigned depth, order; /* the loops around its callers' calls count too */
    double size;
};

static int deepest_first(const void *a, const void *b)
{
    const struct nest *first = *(const struct nest *const *)a, *second = *(const struct nest *const *)b;
    return first->depth != second->depth ? (int)second->depth - (int)first->depth
                                         : (int)second->order - (int)first->order;
}

struct heat {
    double size; /* with everything inlined */
    unsigned depth;
};

/* Its callers must have come before. */
static void find_nests(struct unit *unit, LLVMValueRef function, const struct map *heats, struct list *nests)
{
    struct block_facts *blocks = ARENA_NEW(unit->arena, struct block_facts, LLVMCountBasicBlocks(function));
    struct map by_header = {.arena = unit->arena};
    unsigned outside = ((const struct heat *)map_get(heats, function))->depth;
    for (unsigned i = 0, count = bridge_describe_blocks(function, blocks); i < count; i++) {
        if (blocks[i].header == blocks[i].block) {
            const struct nest *outer =
                blocks[i].outer_header ? map_get(&by_header, blocks[i].outer_header) : NULL;
            struct nest *nest = ARENA_NEW(unit->arena, struct nest, 1);
            *nest =
                (struct nest){{.arena = unit->arena}, 1 + (outer ? outer->depth : outside), nests->count, 0};
            map_put(&by_header, blocks[i].block, nest);
            list_push(nests, nest);
        }
        struct nest *nest = blocks[i].header ? map_get(&by_header, blocks[i].header) : NULL;
        FOR_EACH_INSTRUCTION(call, blocks[i].block) {
            struct heat *heat = kept_callee(call) ? map_get(heats, kept_callee(call)) : NULL;
            if (heat)
                heat->depth = MAX(heat->depth, nest ? nest->depth : outside);
            if (heat && nest) {
                list_push(&nest->calls, call);
                nest->size += heat->size;
            }
        }
    }
}

/* A loop gains most once it has no call left, since its variables can then stay in registers. */
struct list cost_choose_hot_calls(struct unit *unit, const struct list *callees)
{
    struct map heats = {.arena = unit->arena};
    struct list nests = {.arena = unit->arena}, chosen = nests;
    keep_from_size(callees, INFINITY);
    for (unsigned i = 0; i < callees->count; i++) {
        const struct callee *callee = callees->items[i];
        struct heat *heat = ARENA_NEW(unit->arena, struct heat, 1);
        heat->size = callee->size;
        map_put(&heats, callee->function, heat);
    }
    for (unsigned i = callees->count; i-- > 0;)
        find_nests(unit, ((const struct callee *)callees->items[i])->function, &heats, &nests);
    if (nests.count)
        qsort(nests.items, nests.count, sizeof *nests.items, deepest_first);
    double growth = 0;
    for (unsigned i = 0; i < nests.count; i++) {
        const struct nest *nest = nests.items[i];
        if (growth + nest->size > HOT_GROWTH)
            continue;
        growth += nest->size;
        for (unsigned k = 0; k < nest->calls.count; k++)
            list_push(&chosen, nest->calls.items[k]);
    }
    return chosen;
}
