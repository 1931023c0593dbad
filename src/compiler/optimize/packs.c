/* Code on short vectors often does the same to every element. It then needs no transposes: the elements of
 * all lanes can stay in the order in which memory has them. A pack is one such operation, split into an
 * instruction for each element.
 *
 *     a0..a3 = load           a0..a3 = load;  r0..r3 = rows(a0..a3)
 *     bi = ai * 2      ->     si = ri * 2;    b0..b3 = columns(s0..s3)
 *     store b0..b3            store b0..b3
 *
 * Vectorized, `rows` undoes the load's transpose and the store's undoes `columns`, so both pairs vanish.
 *
 * Needs: the region's tiles, and `bundles`.
 * Leaves: CALL_ROWS and CALL_COLUMNS in the tile version.
 * Precondition: a pack's instructions are alike, elementwise and in one block. None can fault or depends
 * on a mask, since in rows a lane holds other work-items' elements. */
#include "compiler/analysis/bundles.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include "compiler/optimize/passes.h"
#include "compiler/vectorize/instructions.h"
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_USERS_TRIED = 8 };

struct tuple {
    LLVMValueRef at[MAX_ROW_LENGTH];
};

struct pack {
    struct tuple members, twins; /* a twin does for the rows what its member does for a column */
    LLVMValueRef last;
    const void *order;
};

struct packer {
    struct unit *unit;
    const struct shapes *shapes;
    struct map bundles, order; /* the second maps instructions to pointers that rise along the flow */
    struct map packs;          /* member -> pack */
    struct list web;           /* the packs that are being collected */
    unsigned length;           /* of each of them */
};

static struct tuple operands_of(const struct packer *packer, const struct tuple *members, int index)
{
    struct tuple operands = {0};
    for (unsigned i = 0; i < packer->length; i++)
        operands.at[i] = LLVMIsAPHINode(members->at[i])
                             ? ir_incoming_value(members->at[i], LLVMGetIncomingBlock(members->at[0], index))
                             : LLVMGetOperand(members->at[i], index);
    return operands;
}

static struct pack *pack_of(const struct packer *packer, const struct tuple *tuple)
{
    struct pack *pack = map_get(&packer->packs, tuple->at[0]);
    return pack && memcmp(&pack->members, tuple, sizeof *tuple) == 0 ? pack : NULL;
}

static bool is_all_uniform(const struct packer *packer, const struct tuple *tuple, bool also_equal)
{
    for (unsigned i = 0; i < packer->length; i++)
        if (!is_uniform(packer->shapes, tuple->at[i]) || (also_equal && tuple->at[i] != tuple->at[0]))
            return false;
    return true;
}

/* The row that an access's bundle moves, if it is whole, regular, and of the web's length. */
static const struct bundle *whole_row(const struct packer *packer, LLVMValueRef access)
{
    const struct bundle *bundle = map_get(&packer->bundles, access);
    if (!bundle || bundle->length != packer->length ||
        bundle->length * bundle->element_size <= sizeof(uint32_t))
        return NULL;
    for (unsigned i = 0; i < bundle->length; i++)
        if (!bundle->members[i] || ir_access_type(bundle->members[i]) != ir_access_type(access) ||
            ir_is_pointer(ir_access_type(access)))
            return NULL;
    return shape_of(packer->shapes, bundle->pointer)->kind == SHAPE_GUESSED ? NULL : bundle;
}

/* Masks go by lanes, so nothing in a pack may depend on one. */
static bool ignores_masks(const struct packer *packer, LLVMValueRef instruction)
{
    const struct node *node = flow_node_of(packer->shapes->flow, instruction);
    if (!LLVMIsAPHINode(instruction))
        return is_elementwise(instruction) && bridge_is_speculatable(instruction);
    if (node_is_header(node))
        return !loop_diverges(packer->shapes, node->loop);
    const struct node *from = map_get(&packer->shapes->flow->by_block, LLVMGetIncomingBlock(instruction, 0));
    return LLVMCountIncoming(instruction) == 1 && from->successor_count == 2 &&
           !packer->shapes->divergence[from->index].branches &&
           !packer->shapes->divergence[node->index].joins;
}

static bool are_alike(LLVMValueRef a, LLVMValueRef b)
{
    if (!LLVMIsAInstruction(b) || LLVMGetInstructionParent(a) != LLVMGetInstructionParent(b) ||
        !bridge_is_same_operation(a, b))
        return false;
    for (unsigned i = 0; LLVMIsACallInst(a) && i < LLVMGetNumArgOperands(a); i++)
        if (is_shared_argument(a, i) && LLVMGetOperand(a, i) != LLVMGetOperand(b, i))
            return false;
    return true;
}

static bool can_pack(const struct packer *packer, const struct tuple *tuple)
{
    LLVMValueRef first = LLVMIsAInstruction(tuple->at[0]);
    if (!first || !ir_is_scalar(LLVMTypeOf(first)) || ir_is_pointer(LLVMTypeOf(first)))
        return false;
    for (unsigned i = 0; i < packer->length; i++) {
        if (!tuple->at[i] || !are_alike(first, tuple->at[i]) || map_get(&packer->packs, tuple->at[i]) ||
            !map_get(&packer->order, tuple->at[i]) || shape_has_base(shape_of(packer->shapes, tuple->at[i])))
            return false;
        for (unsigned k = 0; k < i; k++)
            if (tuple->at[k] == tuple->at[i])
                return false;
        if (!LLVMIsALoadInst(first) && !ignores_masks(packer, tuple->at[i]))
            return false;
        /* Divisors that differ would be no constant to the twins, which then need a mask. */
        if (ir_is_division(first) && LLVMGetOperand(tuple->at[i], 1) != LLVMGetOperand(first, 1))
            return false;
    }
    const struct bundle *row = LLVMIsALoadInst(first) ? whole_row(packer, first) : NULL;
    return !LLVMIsALoadInst(first) || (row && memcmp(row->members, tuple, sizeof *tuple) == 0);
}

static void try_pack(struct packer *packer, const struct tuple *tuple)
{
    if (!can_pack(packer, tuple))
        return;
    struct pack *pack = ARENA_NEW(packer->unit->arena, struct pack, 1);
    pack->members = *tuple;
    for (unsigned i = 0; i < packer->length; i++) {
        map_put(&packer->packs, tuple->at[i], pack);
        if (!pack->last || map_get(&packer->order, tuple->at[i]) > pack->order) {
            pack->last = tuple->at[i];
            pack->order = map_get(&packer->order, pack->last);
        }
    }
    list_push(&packer->web, pack);
}

/* The earliest user of `value` that is like `model` and not yet packed. */
static LLVMValueRef matching_user(const struct packer *packer, LLVMValueRef value, LLVMValueRef model)
{
    LLVMValueRef earliest = NULL;
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (map_get(&packer->order, user) && are_alike(model, user) && !map_get(&packer->packs, user) &&
            (!earliest || map_get(&packer->order, user) < map_get(&packer->order, earliest)))
            earliest = user;
    }
    return earliest;
}

static void grow(struct packer *packer, const struct pack *pack)
{
    LLVMValueRef first = pack->members.at[0];
    for (int k = 0; !LLVMIsALoadInst(first) && k < LLVMGetNumOperands(first); k++) {
        struct tuple operands = operands_of(packer, &pack->members, k);
        try_pack(packer, &operands);
    }
    unsigned tried = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(first); use && tried++ < MAX_USERS_TRIED;
         use = LLVMGetNextUse(use)) {
        struct tuple users = {0};
        for (unsigned i = 0; i < packer->length; i++)
            users.at[i] = matching_user(packer, pack->members.at[i], LLVMGetUser(use));
        if (!LLVMIsALoadInst(users.at[0]))
            try_pack(packer, &users);
    }
}

static bool is_stored_as_row(const struct packer *packer, const struct pack *pack, LLVMValueRef user)
{
    const struct bundle *row = LLVMIsAStoreInst(user) ? whole_row(packer, user) : NULL;
    for (unsigned i = 0; row && i < packer->length; i++)
        if (LLVMGetOperand(row->members[i], 0) != pack->members.at[i])
            return false;
    return row;
}

static double frequency(const struct packer *packer, LLVMBasicBlockRef block)
{
    double runs = 1;
    const struct node *node = map_get(&packer->shapes->flow->by_block, block);
    for (const struct loop *loop = node->loop; loop; loop = loop->parent)
        runs *= GUESSED_TRIPS;
    return runs;
}

/* How many transposes a pack saves, or adds if negative. */
static double savings(const struct packer *packer, const struct pack *pack)
{
    LLVMValueRef first = pack->members.at[0];
    double runs = frequency(packer, LLVMGetInstructionParent(first));
    double saved = LLVMIsALoadInst(first) ? runs : 0;
    for (int k = 0; !LLVMIsALoadInst(first) && k < LLVMGetNumOperands(first); k++) {
        struct tuple operands = operands_of(packer, &pack->members, k);
        if (!pack_of(packer, &operands) && !is_all_uniform(packer, &operands, false))
            saved -= LLVMIsAPHINode(first) ? frequency(packer, LLVMGetIncomingBlock(first, k)) : runs;
    }
    bool is_needed_in_columns = false;
    for (unsigned i = 0; i < packer->length; i++) {
        FOR_EACH_USE(use, pack->members.at[i]) {
            bool is_stored = is_stored_as_row(packer, pack, LLVMGetUser(use));
            saved += is_stored && i == 0 ? frequency(packer, LLVMGetInstructionParent(LLVMGetUser(use))) : 0;
            is_needed_in_columns |= !is_stored && !map_get(&packer->packs, LLVMGetUser(use));
        }
    }
    return saved - (is_needed_in_columns ? runs : 0);
}

static struct tuple build_transpose(const struct packer *packer, const char *direction,
                                    const struct tuple *from)
{
    LLVMBuilderRef builder = packer->unit->builder;
    LLVMTypeRef type = LLVMArrayType2(LLVMTypeOf(from->at[0]), packer->length);
    char *type_name = LLVMPrintTypeToString(type);
    struct tuple to = *from;
    LLVMValueRef call = ir_build_pure_call(
        builder, job_format(packer->unit->job, "%s%s", direction, type_name), type, to.at, packer->length);
    LLVMDisposeMessage(type_name);
    for (unsigned i = 0; i < packer->length; i++)
        to.at[i] = LLVMBuildExtractValue(builder, call, i, "");
    return to;
}

static struct tuple in_rows(const struct packer *packer, const struct tuple *tuple)
{
    const struct pack *pack = pack_of(packer, tuple);
    if (pack && pack->twins.at[0])
        return pack->twins;
    return is_all_uniform(packer, tuple, true) ? *tuple : build_transpose(packer, CALL_ROWS, tuple);
}

static void position_after(const struct packer *packer, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(packer->unit->builder,
                              LLVMIsAPHINode(instruction)
                                  ? ir_first_after_phis(LLVMGetInstructionParent(instruction))
                                  : LLVMGetNextInstruction(instruction));
}

static void build_twins(const struct packer *packer, struct pack *pack)
{
    LLVMBuilderRef builder = packer->unit->builder;
    LLVMValueRef first = pack->members.at[0];
    if (LLVMIsAPHINode(first)) {
        LLVMPositionBuilderBefore(builder, first);
        for (unsigned i = 0; i < packer->length; i++)
            pack->twins.at[i] = LLVMBuildPhi(builder, LLVMTypeOf(first), "");
        return;
    }
    position_after(packer, pack->last);
    if (LLVMIsALoadInst(first)) {
        pack->twins = build_transpose(packer, CALL_ROWS, &pack->members);
        return;
    }
    struct tuple twins = {0};
    for (unsigned i = 0; i < packer->length; i++) {
        twins.at[i] = LLVMInstructionClone(pack->members.at[i]);
        bridge_drop_facts(twins.at[i]);
    }
    for (int k = 0; k < LLVMGetNumOperands(first); k++) {
        struct tuple operands = operands_of(packer, &pack->members, k);
        operands = in_rows(packer, &operands);
        for (unsigned i = 0; i < packer->length; i++)
            LLVMSetOperand(twins.at[i], k, operands.at[i]);
    }
    for (unsigned i = 0; i < packer->length; i++)
        LLVMInsertIntoBuilder(builder, twins.at[i]);
    pack->twins = twins;
}

static void connect_phis(const struct packer *packer, const struct pack *pack)
{
    for (unsigned k = 0; k < LLVMCountIncoming(pack->members.at[0]); k++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(pack->members.at[0], k);
        LLVMPositionBuilderBefore(packer->unit->builder, LLVMGetBasicBlockTerminator(from));
        struct tuple incoming = operands_of(packer, &pack->members, (int)k);
        incoming = in_rows(packer, &incoming);
        for (unsigned i = 0; i < packer->length; i++)
            LLVMAddIncoming(pack->twins.at[i], &incoming.at[i], &from, 1);
    }
}

/* Users that come before the pack is complete keep the members. */
static void redirect_users(const struct packer *packer, const struct pack *pack)
{
    position_after(packer, pack->twins.at[packer->length - 1]);
    struct tuple columns = build_transpose(packer, CALL_COLUMNS, &pack->twins);
    for (unsigned i = 0; i < packer->length; i++) {
        struct list users = {.arena = packer->unit->arena};
        FOR_EACH_USE(use, pack->members.at[i])
            if (map_get(&packer->order, LLVMGetUser(use)) > pack->order)
                list_push(&users, LLVMGetUser(use));
        for (LLVMValueRef user; (user = list_pop(&users));)
            for (int k = 0; k < LLVMGetNumOperands(user); k++)
                if (LLVMGetOperand(user, k) == pack->members.at[i])
                    LLVMSetOperand(user, k, columns.at[i]);
    }
}

static int by_order(const void *a, const void *b)
{
    const void *first = (*(const struct pack *const *)a)->order;
    const void *second = (*(const struct pack *const *)b)->order;
    return (first > second) - (first < second);
}

static void rewrite_web(struct packer *packer)
{
    struct pack **packs = (struct pack **)packer->web.items;
    qsort(packer->web.items, packer->web.count, sizeof *packer->web.items, by_order);
    for (unsigned i = 0; i < packer->web.count; i++)
        build_twins(packer, packs[i]);
    for (unsigned i = 0; i < packer->web.count; i++)
        if (LLVMIsAPHINode(packs[i]->last))
            connect_phis(packer, packs[i]);
    for (unsigned i = 0; i < packer->web.count; i++)
        if (!LLVMIsALoadInst(packs[i]->last))
            redirect_users(packer, packs[i]);
}

static void pack_from(struct packer *packer, const struct bundle *loads)
{
    struct tuple seed;
    memcpy(seed.at, loads->members, sizeof seed.at);
    packer->length = loads->length;
    packer->web = (struct list){.arena = packer->unit->arena};
    try_pack(packer, &seed);
    for (unsigned i = 0; i < packer->web.count; i++)
        grow(packer, packer->web.items[i]);
    double saved = 0;
    for (unsigned i = 0; i < packer->web.count; i++)
        saved += savings(packer, packer->web.items[i]);
    if (saved > 0 && packer->web.count > 1)
        rewrite_web(packer);
}

bool keep_packs_in_rows(struct unit *unit, struct region *region)
{
    if (!region->tile_function)
        return true;
    const struct flow *flow = flow_describe(unit, region->tile_function);
    const struct shapes *shapes = shapes_analyse(unit, flow, &region->tile);
    struct packer packer = {.unit = unit,
                            .shapes = shapes,
                            .bundles = bundles_find(shapes),
                            .order = {.arena = unit->arena},
                            .packs = {.arena = unit->arena}};
    struct list instructions = flow_instructions(flow, 0, flow->count);
    for (unsigned i = 0; i < instructions.count; i++)
        map_put(&packer.order, instructions.items[i], &instructions.items[i]);
    for (unsigned i = 0; i < instructions.count; i++) {
        const struct bundle *bundle =
            LLVMIsALoadInst(instructions.items[i]) ? map_get(&packer.bundles, instructions.items[i]) : NULL;
        if (bundle && bundle->anchor == instructions.items[i] && bundle->length > 1 &&
            powerof2(bundle->length))
            pack_from(&packer, bundle);
    }
    return unit_run_function_passes(unit, region->tile_function, "adce");
}
