#include "compiler/analysis/assumptions.h"
#include "compiler/analysis/shape_algebra.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"

/* A value that takes fewer than this many tiles to run through its range meets a bound too often. */
enum { LEAST_TILES_IN_RANGE = 4 };

static bool is_rarely_split(const struct shapes *shapes, LLVMValueRef comparison)
{
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef value = LLVMGetOperand(comparison, side);
        const struct shape *shape = shape_of(shapes, value);
        if (shape->offsets && ir_is_integer(LLVMTypeOf(value)) &&
            is_uniform(shapes, LLVMGetOperand(comparison, 1 - side)))
            return !shape_is_constant(shape, LLVMTypeOf(value)) &&
                   bridge_largest_value(value) / LEAST_TILES_IN_RANGE >= shape_span(shapes, shape);
    }
    return false;
}

/* The instructions, in order, that could run at the start, and need only their first item's value there. */
static struct list find_movable(const struct shapes *shapes, struct map *movable)
{
    struct list found = {.arena = shapes->unit->arena};
    for (unsigned i = 0; i < shapes->flow->count; i++) {
        if (!shapes->flow->nodes[i]->block)
            continue;
        FOR_EACH_INSTRUCTION(instruction, shapes->flow->nodes[i]->block) {
            bool moves = !LLVMIsAPHINode(instruction) && bridge_is_speculatable(instruction) &&
                         !bridge_reads_memory(instruction) &&
                         (shape_has_base(shape_of(shapes, instruction)) || LLVMIsAICmpInst(instruction));
            for (int k = 0; moves && k < LLVMGetNumOperands(instruction); k++)
                moves = !LLVMIsAInstruction(LLVMGetOperand(instruction, k)) ||
                        map_get(movable, LLVMGetOperand(instruction, k));
            if (moves && map_add(movable, instruction))
                list_push(&found, instruction);
        }
    }
    return found;
}

/* Adds `value` and the instructions that it is computed from, as far as they are in `among`. */
static void add_with_operands(struct map *set, LLVMValueRef value, const struct map *among)
{
    struct list pending = {.arena = set->arena};
    for (; value; value = list_pop(&pending))
        if (map_get(among, value) && map_add(set, value))
            for (int i = 0; i < LLVMGetNumOperands(value); i++)
                list_push(&pending, LLVMGetOperand(value, i));
}

/* A guess pays only if an address depends on it. */
static struct map find_useful_guesses(const struct shapes *shapes, const struct list *instructions)
{
    struct map guessed = {.arena = shapes->unit->arena};
    struct map useful = guessed;
    for (unsigned i = 0; i < instructions->count; i++)
        if (shape_of(shapes, instructions->items[i])->kind == SHAPE_GUESSED)
            map_add(&guessed, instructions->items[i]);
    for (unsigned i = 0; i < instructions->count; i++)
        add_with_operands(&useful, ir_access_pointer(instructions->items[i]), &guessed);
    return useful;
}

bool assumptions_hoist(struct unit *unit, LLVMValueRef function, const struct tile *tile)
{
    const struct shapes *shapes = shapes_analyse(unit, flow_describe(unit, function), tile);
    struct list instructions = ir_instructions(unit->arena, function);
    struct map useful = find_useful_guesses(shapes, &instructions);
    struct map movable = {.arena = unit->arena};
    struct map chosen = movable;
    struct list candidates = find_movable(shapes, &movable);
    for (unsigned i = 0; i < candidates.count; i++) {
        LLVMValueRef candidate = candidates.items[i];
        if (LLVMIsAICmpInst(candidate)
                ? is_rarely_split(shapes, candidate)
                : shape_of(shapes, candidate)->is_tested && map_get(&useful, candidate))
            add_with_operands(&chosen, candidate, &movable);
    }
    if (!chosen.count)
        return false;
    LLVMPositionBuilderBefore(unit->builder, instructions.items[0]);
    LLVMValueRef commit =
        ir_build_call(unit->builder, CALL_COMMIT, LLVMVoidTypeInContext(unit->context), NULL, 0);
    for (unsigned i = 0; i < candidates.count; i++)
        if (map_get(&chosen, candidates.items[i])) {
            bridge_move_before(candidates.items[i], commit);
            bridge_drop_facts(candidates.items[i]);
        }
    return true;
}
