/* Lets each thread collect atomic updates in a small cache, with no lock and no fight over cache lines. It
 * applies an entry when that is pushed out or the thread's range of groups ends.
 *
 * Leaves: before vectorizing, MARK_DEFERRED on the atomics that may wait. In the entry, caches for them.
 * Precondition: nobody can tell when an update lands. All that the kernel does with the buffer is one
 * relaxed operation whose result it ignores, no other pointer may reach it, and the host cannot watch it.
 * The kernel orders no access for other groups. The operation is on integers, so regrouping changes no
 * bit. */
#include "compiler/analysis/buffer_uses.h"
#include "compiler/analysis/objects.h"
#include "compiler/bridge/edit.h"
#include "compiler/cost/choices.h"
#include "compiler/optimize/passes.h"

enum { CACHE_BITS = 12, CACHE_ENTRIES = 1 << CACHE_BITS, MAX_CACHES = 4 };

/* ---- Which atomics may wait ---- */

static bool is_blind_update(LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicRMWInst(instruction) || LLVMGetFirstUse(instruction) ||
        !ir_is_integer(LLVMTypeOf(instruction)))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
    return operation >= LLVMAtomicRMWBinOpAdd && operation <= LLVMAtomicRMWBinOpUMin &&
           operation != LLVMAtomicRMWBinOpNand && operation != LLVMAtomicRMWBinOpSub &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingMonotonic;
}

static bool are_alike(LLVMValueRef a, LLVMValueRef b)
{
    return LLVMGetAtomicRMWBinOp(a) == LLVMGetAtomicRMWBinOp(b) && LLVMTypeOf(a) == LLVMTypeOf(b) &&
           LLVMTypeOf(ir_access_pointer(a)) == LLVMTypeOf(ir_access_pointer(b));
}

bool mark_deferred_atomics(struct unit *unit)
{
    struct buffer_uses uses = buffer_uses_find(unit);
    for (unsigned argument = 0; argument < MAX_TRACKED_ARGUMENTS; argument++) {
        const struct list *accesses = &uses.accesses[argument];
        bool may_wait = true;
        for (unsigned i = 0; may_wait && i < accesses->count; i++)
            may_wait =
                is_blind_update(accesses->items[i]) && are_alike(accesses->items[0], accesses->items[i]);
        may_wait = may_wait && accesses->count &&
                   !object_of(unit, ir_access_pointer(accesses->items[0])).is_watched &&
                   cost_affords_atomic_cache(unit);
        for (unsigned i = 0; may_wait && i < accesses->count; i++)
            ir_mark(accesses->items[i], MARK_DEFERRED);
    }
    return true;
}

/* ---- The cache ---- */

struct cache {
    LLVMValueRef model;             /* an atomic of the kind that it collects */
    LLVMValueRef addresses, values; /* NULL is the address of a free entry */
    LLVMValueRef used, used_count;  /* the indices of the entries that are not free */
};

static LLVMValueRef build_entry_pointer(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildGEP2(builder, LLVMGetElementType(LLVMGetAllocatedType(array)), array, &index, 1, "");
}

static LLVMValueRef build_get(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildLoad2(builder, LLVMGetElementType(LLVMGetAllocatedType(array)),
                          build_entry_pointer(builder, array, index), "");
}

static void build_set(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index, LLVMValueRef value)
{
    LLVMBuildStore(builder, value, build_entry_pointer(builder, array, index));
}

static void build_apply(LLVMBuilderRef builder, const struct cache *cache, LLVMValueRef index)
{
    LLVMBuildAtomicRMW(builder, LLVMGetAtomicRMWBinOp(cache->model),
                       build_get(builder, cache->addresses, index), build_get(builder, cache->values, index),
                       LLVMAtomicOrderingMonotonic, false);
}

static struct cache create_cache(struct unit *unit, LLVMValueRef model, LLVMValueRef final_return)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef index_type = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef zero = LLVMConstNull(index_type);
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(unit->kernel)));
    struct cache cache = {
        model,
        ir_build_variable(builder, LLVMArrayType2(LLVMTypeOf(LLVMGetOperand(model, 0)), CACHE_ENTRIES)),
        ir_build_variable(builder, LLVMArrayType2(LLVMTypeOf(model), CACHE_ENTRIES)),
        ir_build_variable(builder, LLVMArrayType2(index_type, CACHE_ENTRIES)),
        ir_build_variable(builder, index_type),
    };
    LLVMBuildMemSet(builder, cache.addresses, LLVMConstNull(LLVMInt8TypeInContext(unit->context)),
                    ir_integer(index_type, CACHE_ENTRIES * sizeof(void *)), 1);
    LLVMBuildStore(builder, zero, cache.used_count);

    LLVMBasicBlockRef done = ir_open_before(builder, final_return);
    LLVMBasicBlockRef drain = ir_add_block(builder);
    LLVMValueRef count = ir_read_variable(builder, cache.used_count);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, count, ""), done, drain);
    LLVMPositionBuilderAtEnd(builder, drain);
    struct counted_loop loop = ir_begin_loop(builder, zero);
    build_apply(builder, &cache, build_get(builder, cache.used, loop.index));
    ir_end_loop(builder, &loop, ir_integer(index_type, 1), count);
    LLVMBuildBr(builder, done);
    return cache;
}

/* Neighbouring elements get neighbouring entries, and arrays a power of two apart do not collide. */
static LLVMValueRef build_index(struct unit *unit, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, LLVMGetOperand(atomic, 0), type, "");
    LLVMValueRef element = LLVMBuildUDiv(
        builder, address, ir_integer(type, LLVMStoreSizeOfType(unit->layout, LLVMTypeOf(atomic))), "");
    LLVMValueRef shift =
        LLVMBuildMul(builder, LLVMBuildLShr(builder, element, ir_integer(type, CACHE_BITS + 2), ""),
                     ir_integer(type, CACHE_ENTRIES / 8 + 17), "");
    return LLVMBuildAnd(builder, LLVMBuildAdd(builder, element, shift, ""),
                        ir_integer(type, CACHE_ENTRIES - 1), "");
}

static void build_replacement(LLVMBuilderRef builder, const struct cache *cache, LLVMValueRef atomic,
                              LLVMValueRef index)
{
    LLVMBasicBlockRef is_free = ir_add_block(builder);
    LLVMBasicBlockRef is_taken = ir_add_block(builder);
    LLVMBasicBlockRef fill = ir_add_block(builder);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, build_get(builder, cache->addresses, index), ""),
                    is_free, is_taken);
    LLVMPositionBuilderAtEnd(builder, is_free);
    LLVMValueRef count = ir_read_variable(builder, cache->used_count);
    build_set(builder, cache->used, count, index);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, count, ir_integer(LLVMTypeOf(count), 1), ""),
                   cache->used_count);
    LLVMBuildBr(builder, fill);
    LLVMPositionBuilderAtEnd(builder, is_taken);
    build_apply(builder, cache, index);
    LLVMBuildBr(builder, fill);
    LLVMPositionBuilderAtEnd(builder, fill);
    /* A locked miss would stall all else. */
    ir_build_prefetch(builder, LLVMGetOperand(atomic, 0), PREFETCH_TO_WRITE);
    build_set(builder, cache->addresses, index, LLVMGetOperand(atomic, 0));
    build_set(builder, cache->values, index, LLVMGetOperand(atomic, 1));
}

static void send_to_cache(struct unit *unit, const struct cache *cache, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef done = ir_open_before(builder, atomic);
    LLVMBasicBlockRef hit = ir_add_block(builder);
    LLVMBasicBlockRef miss = ir_add_block(builder);
    LLVMValueRef index = build_index(unit, atomic);
    LLVMValueRef is_cached = LLVMBuildICmp(builder, LLVMIntEQ, build_get(builder, cache->addresses, index),
                                           LLVMGetOperand(atomic, 0), "");
    bridge_expect_successor(LLVMBuildCondBr(builder, is_cached, hit, miss), 0);
    LLVMPositionBuilderAtEnd(builder, hit);
    build_set(builder, cache->values, index,
              bridge_build_atomic_result(builder, atomic, build_get(builder, cache->values, index),
                                         LLVMGetOperand(atomic, 1)));
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, miss);
    build_replacement(builder, cache, atomic, index);
    LLVMBuildBr(builder, done);
}

bool defer_atomics(struct unit *unit)
{
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    struct list deferred = {.arena = unit->arena};
    struct cache caches[MAX_CACHES];
    unsigned cache_count = 0;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef atomic = LLVMIsAAtomicRMWInst(instructions.items[i]);
        if (!atomic || !ir_metadata(atomic, MARK_DEFERRED))
            continue;
        unsigned kind = 0;
        while (kind < cache_count && !are_alike(caches[kind].model, atomic))
            kind++;
        if (kind == MAX_CACHES)
            continue;
        if (kind == cache_count)
            caches[cache_count++] = create_cache(unit, atomic, unit->plan->final_return);
        send_to_cache(unit, &caches[kind], atomic);
        list_push(&deferred, atomic);
    }
    for (LLVMValueRef atomic; (atomic = list_pop(&deferred));)
        ir_replace(atomic, LLVMGetPoison(LLVMTypeOf(atomic)));
    return true;
}
