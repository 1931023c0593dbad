/* Slices each loop backward from its exits: through operands, through the branches that decide whether an
 * instruction runs, and from reads to the writes that they may see. Weiser, "Program Slicing", 1981. */
#include "compiler/analysis/waits.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/progress.h"
#include "compiler/analysis/steps.h"
#include "compiler/bridge/analysis.h"

struct slice {
    const struct unit *unit;
    const struct flow *flow;
    const struct loop *loop;
    const struct list *written; /* the objects that the kernel may write */
    struct list writes;         /* the loop's, that are not yet in the slice */
    bool acquires;              /* so that a plain read may see something new on each trip */
    struct list pending;
    struct map members, decided; /* instructions; nodes whose deciding branches are members */
    struct list objects_read;
    struct wait wait;
};

bool is_atomic_access(LLVMValueRef instruction)
{
    return ir_access_pointer(instruction) && LLVMIsAtomic(instruction);
}

static bool is_atomic_or_volatile(LLVMValueRef instruction)
{
    return ir_is_volatile(instruction) || is_atomic_access(instruction);
}

static bool reaches_shared_memory(const struct unit *unit, LLVMValueRef instruction)
{
    struct list objects = objects_reached(unit, instruction);
    for (unsigned i = 0; i < objects.count; i++)
        if (object_is_shared(objects.items[i]))
            return true;
    return false;
}

bool watches_memory(const struct unit *unit, LLVMValueRef instruction)
{
    return is_atomic_or_volatile(instruction) &&
           (LLVMGetFirstUse(instruction) || LLVMIsACallInst(instruction)) &&
           reaches_shared_memory(unit, instruction);
}

bool signals(const struct unit *unit, LLVMValueRef instruction)
{
    return is_atomic_or_volatile(instruction) && !LLVMIsALoadInst(instruction) &&
           reaches_shared_memory(unit, instruction);
}

bool is_plain_load(LLVMValueRef value)
{
    return LLVMIsALoadInst(value) && !bridge_has_side_effects(value);
}

bool is_update_by_zero(LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicRMWInst(instruction))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
    return (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpOr) &&
           LLVMGetOperand(instruction, 1) == LLVMConstNull(LLVMTypeOf(instruction));
}

bool orders_memory(LLVMValueRef instruction)
{
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return LLVMGetCmpXchgSuccessOrdering(instruction) > LLVMAtomicOrderingMonotonic;
    return LLVMIsAFenceInst(instruction) ||
           (ir_access_pointer(instruction) && LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic);
}

/* False if the list has the object already. */
static bool add_object(struct list *objects, struct object *object)
{
    for (unsigned i = 0; i < objects->count; i++) {
        const struct object *other = objects->items[i];
        if (other->kind == object->kind && other->root == object->root)
            return false;
    }
    list_push(objects, object);
    return true;
}

static bool may_write(LLVMValueRef instruction)
{
    return bridge_has_side_effects(instruction) && !LLVMIsALoadInst(instruction) &&
           !ir_calls_service(instruction);
}

static void add_value(struct slice *slice, LLVMValueRef value)
{
    if (loop_defines(slice->flow, slice->loop, value) && map_add(&slice->members, value))
        list_push(&slice->pending, value);
}

/* An inner loop with one way on decides nothing beyond the phis there, however long it takes. */
static bool is_passed_through(const struct node *branch, const struct node *target)
{
    return !loop_contains(branch->loop, target) && branch->loop->exits.count == 1 &&
           branch->loop->exits.items[0] != target;
}

/* Those of the nodes [first, end) that bear on `target`. */
static void add_branches(struct slice *slice, unsigned first, unsigned end, const struct node *target)
{
    for (unsigned i = first; i < end; i++) {
        const struct node *node = slice->flow->nodes[i];
        if (node->successor_count == 2 && !is_passed_through(node, target))
            add_value(slice, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)));
    }
}

/* The branches that may decide whether, and how often, a trip comes to `node`. */
static void add_deciding_branches(struct slice *slice, struct node *node)
{
    if (!map_add(&slice->decided, node))
        return;
    unsigned end = node->index;
    for (const struct loop *inner = node->loop; inner != slice->loop; inner = inner->parent)
        end = inner->end->index;
    const struct node *certain = node;
    while (!loop_always_passes(slice->loop, certain))
        certain = certain->dominator;
    add_branches(slice, certain->index, end, node);
}

static void add_writes_to(struct slice *slice, struct object *object)
{
    if (!add_object(&slice->objects_read, object))
        return;
    for (unsigned i = slice->writes.count; i-- > 0;) {
        struct list reached = objects_reached(slice->unit, slice->writes.items[i]);
        if (overlaps_any(object, &reached)) {
            add_value(slice, slice->writes.items[i]);
            slice->writes.items[i] = slice->writes.items[--slice->writes.count];
        }
    }
}

static void follow_read(struct slice *slice, LLVMValueRef read)
{
    bool watches = watches_memory(slice->unit, read);
    /* A plain read of another place on each trip walks through an array, and polls nothing. */
    bool may_poll = slice->acquires && !(is_plain_load(read) &&
                                         step_of_address(slice->flow, slice->loop, ir_access_pointer(read)));
    struct list objects = objects_reached(slice->unit, read);
    for (unsigned i = 0; i < objects.count; i++) {
        struct object *object = objects.items[i];
        bool has_writer = object->is_watched || overlaps_any(object, slice->written);
        if (object_is_shared(object) && (watches || (may_poll && has_writer))) {
            slice->wait.read = read;
            slice->wait.is_beyond_group |= object_is_global(object);
        }
        add_writes_to(slice, object);
    }
}

static void follow(struct slice *slice, LLVMValueRef instruction)
{
    struct node *node = flow_node_of(slice->flow, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        add_value(slice, LLVMGetOperand(instruction, i));
    if (LLVMIsAPHINode(instruction) && !node_is_header(node))
        add_branches(slice, node->dominator->index, node->index, node);
    if (bridge_has_side_effects(instruction))
        add_deciding_branches(slice, node);
    if (bridge_reads_memory(instruction) && !LLVMIsAStoreInst(instruction))
        follow_read(slice, instruction);
}

/* False if the loop only retries. */
static bool add_exits(struct slice *slice)
{
    const struct loop *loop = slice->loop;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        struct node *node = slice->flow->nodes[i];
        if (!loop_may_leave_from(loop, node))
            continue;
        slice->wait.retry =
            loop_always_passes(loop, node) ? exit_awaits_success(slice->flow, loop, node) : NULL;
        if (slice->wait.retry)
            return false;
        add_deciding_branches(slice, node);
        if (!exit_counts_up(slice->unit, slice->flow, loop, node))
            add_branches(slice, i, i + 1, node);
    }
    return true;
}

static struct wait find_wait(const struct unit *unit, const struct flow *flow, const struct loop *loop,
                             const struct list *written)
{
    const struct list empty = {.arena = unit->arena};
    struct slice slice = {unit,
                          flow,
                          loop,
                          written,
                          empty,
                          .pending = empty,
                          .members.arena = unit->arena,
                          .decided.arena = unit->arena,
                          .objects_read = empty};
    struct list instructions = loop_instructions(flow, loop);
    bool watches = false;
    for (unsigned i = 0; i < instructions.count; i++) {
        watches |= watches_memory(unit, instructions.items[i]);
        slice.acquires |= orders_memory(instructions.items[i]);
        if (may_write(instructions.items[i]))
            list_push(&slice.writes, instructions.items[i]);
    }
    if ((watches || slice.acquires) && add_exits(&slice))
        for (LLVMValueRef instruction; (instruction = list_pop(&slice.pending));)
            follow(&slice, instruction);
    return slice.wait;
}

struct wait *waits_find(struct unit *unit, const struct flow *flow)
{
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct list written = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions.count; i++) {
        if (!may_write(instructions.items[i]))
            continue;
        struct list objects = objects_reached(unit, instructions.items[i]);
        for (unsigned k = 0; k < objects.count; k++)
            if (object_is_shared(objects.items[k]))
                add_object(&written, objects.items[k]);
    }
    struct wait *waits = ARENA_NEW(unit->arena, struct wait, flow->loops.count);
    for (unsigned i = 0; i < flow->loops.count; i++)
        waits[i] = find_wait(unit, flow, flow->loops.items[i], &written);
    return waits;
}
