/* Accesses at constant distances from one pointer collect in a batch, until something that may touch
 * the same memory comes between them. The batch is then cut into rows. */
#include "compiler/analysis/bundles.h"
#include "compiler/analysis/addresses.h"
#include "compiler/bridge/analysis.h"
#include "compiler/unit/plan.h"
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_OPEN_BATCHES = 24, LEAST_SHARERS = 3 };

struct access {
    LLVMValueRef instruction, pointer;
    int64_t offset;
    unsigned size, order;
    bool is_store;
};

struct interval {
    int64_t start, end;
};

struct batch {
    struct list accesses;
    struct interval touched;
    struct interval stored; /* of loads: what stores through the same pointer have changed since the first */
};

struct finder {
    const struct shapes *shapes;
    struct map *bundles;
    struct batch open[MAX_OPEN_BATCHES];
    unsigned open_count;
};

static struct interval unite(struct interval a, struct interval b)
{
    return a.start == a.end ? b : (struct interval){MIN(a.start, b.start), MAX(a.end, b.end)};
}

static bool overlaps(struct interval interval, const struct access *access)
{
    return access->offset < interval.end && interval.start < access->offset + access->size;
}

static int by_offset(const void *a, const void *b)
{
    const struct access *first = *(const struct access *const *)a;
    const struct access *second = *(const struct access *const *)b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

/* Rows must not reach into the next item's, or plain vector accesses would be the better way. */
static unsigned longest_row(const struct finder *finder, const struct access *access)
{
    const struct shape *shape = shape_of(finder->shapes, access->pointer);
    if (!plan_allows(finder->shapes->unit->plan, TECHNIQUE_BUNDLES))
        return 1;
    if (!shape_has_base(shape))
        return MAX_ROW_LENGTH;
    return MAX(1, MIN(MAX_ROW_LENGTH, llabs(shape_offset(shape, 1)) / access->size));
}

/* Makes a bundle of the first accesses, which are sorted, and returns how many it took. */
static unsigned cut_row(struct finder *finder, struct access *const *accesses, unsigned count)
{
    const struct access *first = accesses[0];
    const struct access *anchor = first;
    struct bundle *bundle = ARENA_NEW(finder->shapes->unit->arena, struct bundle, 1);
    *bundle =
        (struct bundle){.pointer = first->pointer, .offset = first->offset, .element_size = first->size};
    unsigned taken = 0;
    for (; taken < count; taken++) {
        const struct access *access = accesses[taken];
        int64_t column = (access->offset - first->offset) / first->size;
        bool fits = access->is_store ? column == bundle->length : column >= bundle->length;
        if (!fits || column >= longest_row(finder, first) || (access->offset - first->offset) % first->size)
            break;
        bundle->members[column] = access->instruction;
        bundle->length = column + 1;
        if (access->is_store == (access->order > anchor->order))
            anchor = access;
        map_put(finder->bundles, access->instruction, bundle);
    }
    bundle->anchor = anchor->instruction;
    return taken;
}

static void close_batch(struct finder *finder, unsigned index)
{
    struct list accesses = finder->open[index].accesses;
    finder->open[index] = finder->open[--finder->open_count];
    qsort(accesses.items, accesses.count, sizeof *accesses.items, by_offset);
    for (unsigned done = 0; done < accesses.count;)
        done += cut_row(finder, (struct access *const *)accesses.items + done, accesses.count - done);
}

static void close_all(struct finder *finder)
{
    while (finder->open_count)
        close_batch(finder, 0);
}

static const struct access *first_of(const struct batch *batch)
{
    return batch->accesses.items[0];
}

static bool belongs(const struct batch *batch, const struct access *access)
{
    const struct access *first = first_of(batch);
    return first->pointer == access->pointer && first->size == access->size &&
           first->is_store == access->is_store;
}

/* A batch's stores move down to the last of them and its loads up to the first. */
static bool must_close(const struct batch *batch, const struct access *access)
{
    const struct access *first = first_of(batch);
    if (first->pointer != access->pointer)
        return (first->is_store || access->is_store) &&
               bridge_scopes_may_alias(first->instruction, access->instruction);
    return overlaps(first->is_store ? batch->touched : batch->stored, access) &&
           (first->is_store || !access->is_store);
}

static struct batch *batch_for(struct finder *finder, const struct access *access)
{
    for (unsigned i = 0; i < finder->open_count; i++)
        if (belongs(&finder->open[i], access))
            return &finder->open[i];
    if (finder->open_count == MAX_OPEN_BATCHES)
        close_all(finder);
    finder->open[finder->open_count] = (struct batch){.accesses = {.arena = finder->shapes->unit->arena}};
    return &finder->open[finder->open_count++];
}

static void add_access(struct finder *finder, struct access *access, bool is_bundled)
{
    for (unsigned i = finder->open_count; i-- > 0;)
        if (must_close(&finder->open[i], access))
            close_batch(finder, i);
    struct interval touched = {access->offset, access->offset + access->size};
    if (is_bundled) {
        struct batch *batch = batch_for(finder, access);
        list_push(&batch->accesses, access);
        touched = batch->touched = unite(batch->touched, touched);
    }
    for (unsigned i = 0; access->is_store && i < finder->open_count; i++)
        if (first_of(&finder->open[i])->pointer == access->pointer)
            finder->open[i].stored = unite(finder->open[i].stored, touched);
}

static bool has_vector_form(LLVMValueRef access, unsigned size)
{
    LLVMTypeRef type = ir_access_type(access);
    if (ir_is_integer(type) && LLVMGetIntTypeWidth(type) != 8 * size)
        return false;
    return LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic && powerof2(size) && size <= 8 &&
           ir_is_scalar(type);
}

static void find_in_block(const struct shapes *shapes, LLVMBasicBlockRef block, struct map *bundles)
{
    struct finder finder = {.shapes = shapes, .bundles = bundles};
    unsigned order = 0;
    FOR_EACH_INSTRUCTION(instruction, block) {
        bool is_store = LLVMIsAStoreInst(instruction);
        if (!is_store && !LLVMIsALoadInst(instruction)) {
            if ((bridge_reads_memory(instruction) || bridge_has_side_effects(instruction)) &&
                !ir_calls_prefix(instruction, "llvm.prefetch"))
                close_all(&finder);
            continue;
        }
        struct access *access = ARENA_NEW(shapes->unit->arena, struct access, 1);
        *access = (struct access){
            instruction, NULL,    0, LLVMStoreSizeOfType(shapes->unit->layout, ir_access_type(instruction)),
            order++,     is_store};
        access->pointer = address_split(ir_access_pointer(instruction), &access->offset);
        bool stands_alone = LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction);
        if (stands_alone)
            close_all(&finder);
        add_access(&finder, access,
                   !is_uniform(shapes, instruction) && has_vector_form(instruction, access->size));
        if (stands_alone)
            close_all(&finder);
    }
    close_all(&finder);
}

static LLVMValueRef gathering_index(const struct shapes *shapes, const struct bundle *bundle)
{
    LLVMValueRef pointer = bundle ? LLVMIsAGetElementPtrInst(bundle->pointer) : NULL;
    bool gathers = pointer && bundle->length == 1 && LLVMIsALoadInst(bundle->anchor) &&
                   !LLVMGetVolatile(bundle->anchor) && !shape_has_base(shape_of(shapes, pointer));
    return gathers && bundle_has_root(shapes, bundle) ? LLVMGetOperand(pointer, 1) : NULL;
}

static void find_shared_indices(const struct shapes *shapes, LLVMBasicBlockRef block, struct map *bundles)
{
    struct map counts = {.arena = bundles->arena};
    FOR_EACH_INSTRUCTION(instruction, block) {
        LLVMValueRef index = gathering_index(shapes, map_get(bundles, instruction));
        if (index && !map_get(&counts, index))
            map_put(&counts, index, ARENA_NEW(bundles->arena, unsigned, 1));
        if (index)
            ++*(unsigned *)map_get(&counts, index);
    }
    FOR_EACH_INSTRUCTION(instruction, block) {
        struct bundle *bundle = map_get(bundles, instruction);
        LLVMValueRef index = gathering_index(shapes, bundle);
        if (index)
            bundle->shares_index = *(unsigned *)map_get(&counts, index) >= LEAST_SHARERS;
    }
}

struct map bundles_find(const struct shapes *shapes)
{
    struct map bundles = {.arena = shapes->unit->arena};
    FOR_EACH_BLOCK(block, shapes->flow->function) {
        find_in_block(shapes, block, &bundles);
        if (plan_allows(shapes->unit->plan, TECHNIQUE_SHARED_INDICES))
            find_shared_indices(shapes, block, &bundles);
    }
    return bundles;
}

bool bundle_has_root(const struct shapes *shapes, const struct bundle *bundle)
{
    return LLVMIsAGetElementPtrInst(bundle->pointer) && LLVMGetNumOperands(bundle->pointer) == 2 &&
           is_uniform(shapes, LLVMGetOperand(bundle->pointer, 0));
}

bool bundle_runs_across_vectors(const struct shapes *shapes, const struct bundle *bundle)
{
    const struct shape *shape = shape_of(shapes, bundle->pointer);
    const struct tile *tile = shapes->tile;
    if (bundle->length > 1 || tile->vectors == 1 || llabs(shape_offset(shape, 1)) <= bundle->element_size)
        return false;
    for (unsigned i = tile->lanes; i < tile_items(tile); i++)
        if (shape_offset(shape, i) != shape_offset(shape, i - tile->lanes) + bundle->element_size)
            return false;
    return true;
}
