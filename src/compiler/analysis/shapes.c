/* Starts from the hope that everything is uniform, and sweeps over each loop until nothing changes. */
#include "compiler/analysis/shapes.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/shape_rules.h"

const struct shape *shape_of(const struct shapes *shapes, LLVMValueRef value)
{
    static const struct shape unknown = {.kind = SHAPE_UNKNOWN};
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return &UNIFORM_SHAPE;
    const struct shape *shape = map_get(&shapes->by_value, value);
    return shape ? shape : &unknown;
}

/* Where items arrive by different edges, the best hope is that they all took one with an affine value. The
 * others tend to put right what lay past a border. */
static struct shape derive_blending_phi(const struct shapes *shapes, LLVMValueRef phi)
{
    struct shape shape = VARYING_SHAPE;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const struct shape *incoming = shape_of(shapes, LLVMGetIncomingValue(phi, i));
        if (incoming->offsets && !shape.offsets)
            shape = shape_guess(incoming->offsets);
    }
    return shape;
}

static struct shape derive_phi(const struct shapes *shapes, const struct node *node, LLVMValueRef phi)
{
    if (shapes->divergence[node->index].joins)
        return derive_blending_phi(shapes, phi);
    /* A header's shape may only fall, or the sweeps might never end. */
    struct shape shape =
        node_is_header(node) ? *shape_of(shapes, phi) : (struct shape){.kind = SHAPE_UNKNOWN};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (!LLVMIsUndef(LLVMGetIncomingValue(phi, i)))
            shape = shape_merge(shapes, shape, shape_with_bits(shapes, LLVMGetIncomingValue(phi, i)));
    return shape.kind == SHAPE_UNKNOWN ? UNIFORM_SHAPE : shape;
}

/* Before the commit call, a guess is tested once and then counts as certain. */
static struct shape assume_regular(const struct shapes *shapes, LLVMValueRef instruction, struct shape shape)
{
    if (shape.kind == SHAPE_GUESSED)
        shape.kind = shape.offsets ? SHAPE_AFFINE : SHAPE_UNIFORM;
    else if (shape.kind == SHAPE_VARYING && LLVMIsAICmpInst(instruction) && shapes->tile)
        shape = (struct shape){.kind = SHAPE_UNIFORM, .is_tested = true};
    return shape;
}

static bool has_commit(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION(instruction, block)
        if (ir_calls(instruction, CALL_COMMIT))
            return true;
    return false;
}

static bool update(struct shapes *shapes, LLVMValueRef instruction, struct shape shape)
{
    struct shape *stored = map_get(&shapes->by_value, instruction);
    if (!stored) {
        stored = ARENA_NEW(shapes->unit->arena, struct shape, 1);
        map_put(&shapes->by_value, instruction, stored);
    }
    bool changed = !shape_equal(shapes, stored, &shape);
    *stored = shape;
    return changed;
}

static bool sweep_node(struct shapes *shapes, const struct node *node)
{
    bool changed = false;
    bool assumes = node->index == 0 && has_commit(node->block);
    FOR_EACH_INSTRUCTION(instruction, node->block) {
        assumes &= !ir_calls(instruction, CALL_COMMIT);
        struct shape shape = LLVMIsAPHINode(instruction) ? derive_phi(shapes, node, instruction)
                                                         : shape_derive(shapes, instruction);
        changed |= update(shapes, instruction, assumes ? assume_regular(shapes, instruction, shape) : shape);
    }
    if (node->successor_count == 2 && !shapes->divergence[node->index].branches &&
        !is_uniform(shapes, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)))) {
        divergence_add_branch(shapes, node);
        changed = true;
    }
    return changed;
}

static bool sweep(struct shapes *shapes, unsigned first, unsigned end)
{
    bool changed = false;
    for (unsigned index = first; index < end; index++)
        if (shapes->flow->nodes[index]->block)
            changed |= sweep_node(shapes, shapes->flow->nodes[index]);
    return changed;
}

struct shape *shapes_of_arguments(const struct shapes *shapes, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    struct shape *arguments = ARENA_NEW(shapes->unit->arena, struct shape, count + 1);
    for (unsigned i = 0; i < count; i++) {
        const struct shape *shape = shape_of(shapes, LLVMGetOperand(call, i));
        arguments[i] = shape_needs_vectors(shape) ? VARYING_SHAPE
                                                  : (struct shape){shape->kind, .offsets = shape->offsets};
    }
    arguments[count] = VARYING_SHAPE;
    return arguments;
}

struct shapes *shapes_analyse_callee(struct unit *unit, const struct flow *flow, const struct tile *tile,
                                     const struct shape *parameters)
{
    struct shapes *shapes = ARENA_NEW(unit->arena, struct shapes, 1);
    *shapes = (struct shapes){
        unit, flow, tile, {.arena = unit->arena}, ARENA_NEW(unit->arena, struct divergence, flow->count),
        NULL};
    for (unsigned i = 0; parameters && i < LLVMCountParams(flow->function); i++)
        update(shapes, LLVMGetParam(flow->function, i), parameters[i]);
    for (unsigned first = 0, end; first < flow->count; first = end) {
        const struct loop *loop = flow->nodes[first]->loop;
        end = (loop ? loop->end->index : first) + 1;
        while (sweep(shapes, first, end) && loop) {
        }
    }
    return shapes;
}
