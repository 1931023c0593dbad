/* Emits the schedule's control flow around the widened instructions. Masks and phis become variables
 * that each edge assigns for the items that take it; LLVM's mem2reg turns them back into SSA form. */
#include "compiler/vectorize/vectorize.h"
#include "compiler/analysis/bundles.h"
#include "compiler/bridge/edit.h"
#include "compiler/vectorize/calls.h"
#include "compiler/vectorize/guesses.h"
#include "compiler/vectorize/instructions.h"
#include "compiler/vectorize/schedule.h"
#include "compiler/vectorize/wide/lanes.h"
#include <llvm-c/DebugInfo.h>

struct place {
    LLVMBasicBlockRef start;
    struct vectors mask, mask_variables;
    struct list dominated; /* the nodes whose dominator this is */
};

struct emitter {
    struct widener widener;
    LLVMValueRef function;
    const struct step *steps;
    struct place *places;
    struct map phi_variables; /* phi -> a struct wide of allocas */
};

static bool carries_base(const struct shape *shape)
{
    return shape_has_base(shape) && !shape->is_tested;
}

static void declare_phi(struct emitter *emitter, LLVMValueRef phi)
{
    struct widener *widener = &emitter->widener;
    const struct shape *shape = shape_of(widener->shapes, phi);
    struct wide *variables = ARENA_NEW(widener->unit->arena, struct wide, 1);
    if (carries_base(shape))
        variables->base = ir_build_set_variable(widener->builder, LLVMGetPoison(LLVMTypeOf(phi)));
    if (carries_base(shape) && shape->kind == SHAPE_GUESSED)
        variables->holds = ir_build_set_variable(widener->builder, ir_bool(widener->unit->context, false));
    for (unsigned v = 0; shape_needs_vectors(shape) && v < widener->vectors; v++)
        variables->vectors.at[v] =
            ir_build_set_variable(widener->builder, LLVMGetPoison(wide_type(widener, LLVMTypeOf(phi))));
    map_put(&emitter->phi_variables, phi, variables);
}

/* A node runs only after its dominator has, so that is where its variables start afresh. */
static void declare_variables(struct emitter *emitter, const struct node *node)
{
    struct widener *widener = &emitter->widener;
    LLVMValueRef nobody = LLVMConstNull(LLVMTypeOf(widener->mask.at[0]));
    for (unsigned v = 0; emitter->steps[node->index].mask == MASK_COLLECTED && v < widener->vectors; v++)
        emitter->places[node->index].mask_variables.at[v] = ir_build_set_variable(widener->builder, nobody);
    if (node->block)
        FOR_EACH_PHI(phi, node->block)
            declare_phi(emitter, phi);
}

static void read_phi(struct emitter *emitter, LLVMValueRef phi)
{
    struct widener *widener = &emitter->widener;
    const struct wide *variables = map_get(&emitter->phi_variables, phi);
    struct wide *wide = wide_define(widener, phi);
    if (variables->base)
        wide->base = ir_read_variable(widener->builder, variables->base);
    if (variables->holds)
        wide->holds = ir_read_variable(widener->builder, variables->holds);
    for (unsigned v = 0; v < widener->vectors && variables->vectors.at[v]; v++)
        wide->vectors.at[v] = ir_read_variable(widener->builder, variables->vectors.at[v]);
    if (shape_of(widener->shapes, phi)->is_tested)
        guess_test_by_lanes(widener, phi);
}

static void assign_scalar(LLVMBuilderRef builder, LLVMValueRef variable, LLVMValueRef value,
                          LLVMValueRef is_taken)
{
    if (is_taken)
        value = LLVMBuildSelect(builder, is_taken, value, ir_read_variable(builder, variable), "");
    LLVMBuildStore(builder, value, variable);
}

/* `mask` has the edge's items, or is NULL if no other edge's values need keeping. The vectors are set for
 * all items of the block, since those that come by another edge come later. */
static void assign_phi(struct emitter *emitter, LLVMValueRef phi, LLVMValueRef value,
                       const struct vectors *mask)
{
    struct widener *widener = &emitter->widener;
    LLVMBuilderRef builder = widener->builder;
    const struct wide *variables = map_get(&emitter->phi_variables, phi);
    if (variables->base) {
        LLVMValueRef is_taken = mask ? masks_any(builder, mask->at, widener->vectors) : NULL;
        assign_scalar(builder, variables->base, wide_base(widener, value), is_taken);
        if (variables->holds)
            assign_scalar(builder, variables->holds, wide_holds(widener, value), is_taken);
    }
    if (!variables->vectors.at[0])
        return;
    struct vectors values = wide_vectors(widener, value);
    for (unsigned v = 0; v < widener->vectors; v++) {
        LLVMValueRef variable = variables->vectors.at[v];
        if (mask)
            values.at[v] =
                wide_select(widener, widener->mask.at[v], values.at[v], ir_read_variable(builder, variable));
        LLVMBuildStore(builder, values.at[v], variable);
    }
}

static void take_edge(struct emitter *emitter, const struct node *from, unsigned edge,
                      const struct vectors *mask)
{
    struct widener *widener = &emitter->widener;
    const struct divergence *divergence = widener->shapes->divergence;
    const struct node *to = from->successors[edge];
    const struct vectors *variables = &emitter->places[to->index].mask_variables;
    for (unsigned v = 0; v < widener->vectors && variables->at[v]; v++) {
        LLVMValueRef earlier = ir_read_variable(widener->builder, variables->at[v]);
        LLVMBuildStore(widener->builder, LLVMBuildOr(widener->builder, earlier, mask->at[v], ""),
                       variables->at[v]);
    }
    /* Whatever has left a loop has taken its values along, so a header keeps nothing. */
    bool enters_header = !to->block || node_is_header(to);
    bool may_be_empty = emitter->steps[from->index].may_be_empty || divergence[from->index].branches;
    bool keeps_others = !enters_header && (may_be_empty || divergence[to->index].joins);
    FOR_EACH_PHI(phi, to->block ? to->block : to->loop->header->block) {
        LLVMValueRef value = ir_incoming_value(phi, from->block);
        if (!LLVMIsUndef(value))
            assign_phi(emitter, phi, value, keeps_others ? mask : NULL);
    }
}

static LLVMBasicBlockRef start_of(struct emitter *emitter, const struct node *node)
{
    /* The place after the last node returns. */
    struct place *place = &emitter->places[node ? node->index : emitter->widener.shapes->flow->count];
    if (!place->start)
        place->start = LLVMAppendBasicBlockInContext(emitter->widener.unit->context, emitter->function, "");
    return place->start;
}

static void emit_divergent_branch(struct emitter *emitter, const struct node *node, LLVMValueRef condition)
{
    struct widener *widener = &emitter->widener;
    struct vectors conditions = wide_vectors(widener, condition);
    for (unsigned edge = 0; edge < 2; edge++) {
        struct vectors mask = {0};
        for (unsigned v = 0; v < widener->vectors; v++) {
            LLVMValueRef taken =
                edge ? LLVMBuildNot(widener->builder, conditions.at[v], "") : conditions.at[v];
            mask.at[v] = mask_where(widener->builder, widener->mask.at[v], taken);
        }
        take_edge(emitter, node, edge, &mask);
    }
    LLVMBuildBr(widener->builder, start_of(emitter, emitter->steps[node->index].next[0]));
    unit_report(widener->unit, LLVMGetBasicBlockTerminator(node->block),
                "neighbouring work-items may branch differently");
}

static void emit_terminator(struct emitter *emitter, const struct node *node)
{
    struct widener *widener = &emitter->widener;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    LLVMBasicBlockRef edges[] = {LLVMGetInsertBlock(widener->builder), NULL};
    if (widener->shapes->divergence[node->index].branches) {
        emit_divergent_branch(emitter, node, LLVMGetCondition(terminator));
        return;
    }
    if (node->successor_count == 2) {
        edges[0] = ir_add_block(widener->builder);
        edges[1] = ir_add_block(widener->builder);
        LLVMValueRef branch = LLVMBuildCondBr(
            widener->builder, wide_base(widener, LLVMGetCondition(terminator)), edges[0], edges[1]);
        ir_copy_metadata(terminator, branch, "prof");
    }
    for (unsigned edge = 0; edge < 2 && edges[edge]; edge++) {
        LLVMPositionBuilderAtEnd(widener->builder, edges[edge]);
        if (node->successor_count)
            take_edge(emitter, node, edge, &widener->mask);
        LLVMBuildBr(widener->builder, start_of(emitter, emitter->steps[node->index].next[edge]));
    }
}

static void enter(struct emitter *emitter, const struct node *node)
{
    struct widener *widener = &emitter->widener;
    struct place *place = &emitter->places[node->index];
    enum mask_source source = emitter->steps[node->index].mask;
    LLVMTypeRef mask_type = wide_type(widener, LLVMInt1TypeInContext(widener->unit->context));
    LLVMPositionBuilderAtEnd(widener->builder, start_of(emitter, node));
    LLVMSetCurrentDebugLocation2(widener->builder, NULL);
    for (unsigned v = 0; v < widener->vectors; v++)
        place->mask.at[v] = source == MASK_FULL ? LLVMConstAllOnes(mask_type)
                            : source == MASK_INHERITED
                                ? emitter->places[node->dominator->index].mask.at[v]
                                : ir_read_variable(widener->builder, place->mask_variables.at[v]);
    widener->mask = place->mask;
}

static void emit_loop_end(struct emitter *emitter, const struct node *end)
{
    struct widener *widener = &emitter->widener;
    const struct node *header = end->loop->header;
    if (!loop_diverges(widener->shapes, end->loop)) {
        LLVMBuildBr(widener->builder, start_of(emitter, header));
        return;
    }
    for (unsigned v = 0; v < widener->vectors; v++)
        LLVMBuildStore(widener->builder, widener->mask.at[v],
                       emitter->places[header->index].mask_variables.at[v]);
    LLVMBuildCondBr(widener->builder, masks_any(widener->builder, widener->mask.at, widener->vectors),
                    start_of(emitter, header), start_of(emitter, emitter->steps[end->index].next[0]));
}

static void emit_block(struct emitter *emitter, const struct node *node)
{
    struct widener *widener = &emitter->widener;
    const struct step *step = &emitter->steps[node->index];
    const struct list *dominated = &emitter->places[node->index].dominated;
    if (step->skip) {
        LLVMBasicBlockRef body = ir_add_block(widener->builder);
        LLVMValueRef anybody = masks_any(widener->builder, widener->mask.at, widener->vectors);
        LLVMValueRef branch = LLVMBuildCondBr(widener->builder, anybody, body, start_of(emitter, step->skip));
        if (step->is_rare)
            bridge_expect_successor(branch, 1);
        LLVMPositionBuilderAtEnd(widener->builder, body);
    }
    for (unsigned i = 0; i < dominated->count; i++)
        declare_variables(emitter, dominated->items[i]);
    FOR_EACH_INSTRUCTION(instruction, node->block) {
        LLVMSetCurrentDebugLocation2(widener->builder, LLVMInstructionGetDebugLoc(instruction));
        if (LLVMIsAPHINode(instruction))
            read_phi(emitter, instruction);
        else if (!LLVMIsATerminatorInst(instruction))
            widen_instruction(widener, instruction);
    }
    emit_terminator(emitter, node);
}

/* Leaves the builder where `vectorized` is to return. */
static struct widener emit_function(struct unit *unit, const struct shapes *shapes, LLVMValueRef vectorized)
{
    struct arena *arena = unit->arena;
    const struct flow *flow = shapes->flow;
    const struct tile *tile = shapes->tile;
    struct emitter emitter = {
        .widener = {unit, unit->builder, shapes, tile->lanes, tile->vectors, .values = {.arena = arena},
                    .bundles = bundles_find(shapes), .transposes = {.arena = arena},
                    .assumed = ir_bool(unit->context, true)},
        .function = vectorized,
        .steps = schedule_nodes(shapes),
        .places = ARENA_NEW(arena, struct place, flow->count + 1),
        .phi_variables = {.arena = arena},
    };
    receive_arguments(&emitter.widener, vectorized);
    for (unsigned i = 0; i < flow->count; i++) {
        emitter.places[i].dominated.arena = arena;
        if (flow->nodes[i]->dominator)
            list_push(&emitter.places[flow->nodes[i]->dominator->index].dominated, flow->nodes[i]);
    }
    for (unsigned i = 0; i < flow->count; i++) {
        enter(&emitter, flow->nodes[i]);
        if (flow->nodes[i]->block)
            emit_block(&emitter, flow->nodes[i]);
        else
            emit_loop_end(&emitter, flow->nodes[i]);
    }
    LLVMPositionBuilderAtEnd(unit->builder, start_of(&emitter, NULL));
    return emitter.widener;
}

LLVMValueRef vectorize_function(struct unit *unit, LLVMValueRef function, const struct tile *tile)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMInt1TypeInContext(unit->context), NULL, 0, false);
    LLVMValueRef vectorized = LLVMAddFunction(unit->module, "tile", type);
    emit_function(unit, shapes_analyse(unit, flow_describe(unit, function), tile), vectorized);
    LLVMBuildRet(unit->builder, ir_bool(unit->context, true));
    return vectorized;
}

void vectorize_version(struct unit *unit, LLVMValueRef function, const struct version *version)
{
    const struct flow *flow = flow_describe(unit, function);
    struct widener widener = emit_function(
        unit, shapes_analyse_callee(unit, flow, &version->tile, version->parameters), version->function);
    for (unsigned i = 0; i < flow->count; i++)
        if (flow->nodes[i]->block && !flow->nodes[i]->successor_count)
            return_result(&widener, LLVMGetBasicBlockTerminator(flow->nodes[i]->block));
}
