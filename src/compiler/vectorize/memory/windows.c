#include "compiler/vectorize/memory/windows.h"
#include "compiler/bridge/edit.h"
#include "compiler/vectorize/wide/lanes.h"
#include <sys/param.h>

struct window {
    int64_t start;
    unsigned length;           /* in elements, a power of two */
    int slots[MAX_LANES];      /* for each element of the vector: its place in the window, or ANY_LANE */
    int64_t owners[MAX_LANES]; /* for each place: a bit for each lane that wants it */
};

static int64_t element_size(const struct widener *widener, const struct scattering *scattering)
{
    return (int64_t)LLVMStoreSizeOfType(widener->unit->layout, scattering->element);
}

/* Finds the lowest window over elements that are not `covered`, and adds them to that set. */
static bool next_window(const struct widener *widener, const struct scattering *scattering, bool is_load,
                        uint64_t *covered, struct window *window)
{
    int64_t size = element_size(widener, scattering);
    *window = (struct window){.start = INT64_MAX, .length = 1};
    for (unsigned i = 0; i < widener->lanes; i++) {
        *covered |= (uint64_t)(scattering->owners[i] == ANY_LANE) << i;
        if (!(*covered >> i & 1))
            window->start = MIN(window->start, scattering->offsets[i]);
    }
    if (window->start == INT64_MAX)
        return false;
    for (unsigned i = 0; i < widener->lanes; i++) {
        uint64_t distance = (uint64_t)scattering->offsets[i] - (uint64_t)window->start;
        bool is_inside = !(*covered >> i & 1) && distance % size == 0 && distance / size < widener->lanes;
        window->slots[i] = is_inside ? (int)(distance / size) : ANY_LANE;
        while (window->slots[i] >= (int)window->length)
            window->length *= 2;
    }
    /* A load may take in what lies between its elements, so it ends early rather than need a mask. */
    int64_t excess = (window->start + window->length * size - scattering->end + size - 1) / size;
    int shift = is_load && excess > 0 && window->start - excess * size >= scattering->first ? (int)excess : 0;
    window->start -= shift * size;
    for (unsigned i = 0; i < widener->lanes; i++) {
        if (window->slots[i] == ANY_LANE)
            continue;
        window->slots[i] += shift;
        window->owners[window->slots[i]] |= (int64_t)((uint64_t)1 << scattering->owners[i]);
        *covered |= (uint64_t)1 << i;
    }
    return true;
}

static LLVMValueRef window_mask(struct widener *widener, const struct scattering *scattering,
                                const struct window *window)
{
    LLVMBuilderRef builder = widener->builder;
    int sources[MAX_LANES];
    bool is_shared = false;
    for (unsigned i = 0; i < window->length; i++) {
        sources[i] = window->owners[i] ? __builtin_ctzll(window->owners[i]) : (int)widener->lanes;
        is_shared |= __builtin_popcountll(window->owners[i]) > 1;
    }
    if (!is_shared || mask_is_full(scattering->mask))
        return lanes_shuffle(builder, scattering->mask, LLVMConstNull(LLVMTypeOf(scattering->mask)), sources,
                             window->length);
    LLVMTypeRef word = LLVMIntTypeInContext(widener->unit->context, MAX(32, widener->lanes));
    LLVMValueRef active = lanes_splat(
        builder, LLVMBuildZExt(builder, mask_bits(builder, scattering->mask), word, ""), window->length);
    return LLVMBuildIsNotNull(
        builder, LLVMBuildAnd(builder, active, lanes_constant(word, window->owners, window->length), ""), "");
}

static LLVMValueRef window_pointer(struct widener *widener, const struct scattering *scattering,
                                   const struct window *window)
{
    return ir_build_offset(widener->builder, scattering->pointer,
                           ir_int64(widener->unit->context, window->start));
}

static LLVMValueRef load_window(struct widener *widener, const struct scattering *scattering,
                                const struct window *window)
{
    LLVMTypeRef type = LLVMVectorType(scattering->element, window->length);
    LLVMValueRef pointer = window_pointer(widener, scattering, window);
    bool is_safe = mask_is_full(scattering->mask) &&
                   window->start + window->length * element_size(widener, scattering) <= scattering->end;
    if (is_safe)
        return access_like(scattering->original, LLVMBuildLoad2(widener->builder, type, pointer, ""));
    LLVMValueRef arguments[] = {pointer, window_mask(widener, scattering, window), LLVMGetPoison(type)};
    return access_like(scattering->original,
                       ir_build_intrinsic(widener->builder, "llvm.masked.load", type, arguments, 3));
}

LLVMValueRef windows_load(struct widener *widener, const struct scattering *scattering)
{
    LLVMValueRef result = NULL;
    struct window window;
    for (uint64_t covered = 0; next_window(widener, scattering, true, &covered, &window);) {
        LLVMValueRef placed = lanes_shuffle(widener->builder, load_window(widener, scattering, &window), NULL,
                                            window.slots, widener->lanes);
        int sources[MAX_LANES];
        for (unsigned i = 0; i < widener->lanes; i++)
            sources[i] = window.slots[i] != ANY_LANE ? (int)(widener->lanes + i)
                         : covered >> i & 1          ? (int)i
                                                     : ANY_LANE;
        result = result ? lanes_shuffle(widener->builder, result, placed, sources, widener->lanes) : placed;
    }
    return result ? result : LLVMGetPoison(wide_type(widener, scattering->element));
}

static bool is_whole_register(const struct widener *widener, LLVMValueRef vector)
{
    return LLVMStoreSizeOfType(widener->unit->layout, LLVMTypeOf(vector)) >=
           unit_isa(widener->unit)->register_bytes;
}

/* A streaming store must be aligned. */
static void stream(struct widener *widener, LLVMValueRef original, LLVMValueRef vector, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(widener->unit->context);
    unsigned alignment = unit_isa(widener->unit)->register_bytes;
    LLVMValueRef excess = LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, pointer, word, ""),
                                       ir_integer(word, alignment - 1), "");
    struct choice choice = choice_begin(widener, LLVMBuildIsNull(builder, excess, ""));
    LLVMValueRef store = access_like(original, LLVMBuildStore(builder, vector, pointer));
    LLVMSetAlignment(store, alignment);
    LLVMSetVolatile(store, true); /* or LLVM would merge the two stores */
    ir_copy_metadata(original, store, "nontemporal");
    choice_otherwise(widener, &choice);
    access_like(original, LLVMBuildStore(builder, vector, pointer));
    choice_end(widener, &choice, NULL, NULL, 0);
}

/* The window may reach into the next object, so these accesses take no alias facts from the original. */
static void blend_into(LLVMBuilderRef builder, LLVMValueRef vector, LLVMValueRef pointer, LLVMValueRef mask)
{
    LLVMValueRef found = LLVMBuildLoad2(builder, LLVMTypeOf(vector), pointer, "");
    LLVMSetAlignment(found, 1);
    LLVMSetVolatile(found, true); /* or LLVM would make a masked store of the three */
    LLVMSetAlignment(LLVMBuildStore(builder, LLVMBuildSelect(builder, mask, vector, found, ""), pointer), 1);
}

void windows_store(struct widener *widener, const struct scattering *scattering, LLVMValueRef vector)
{
    LLVMBuilderRef builder = widener->builder;
    struct window window;
    for (uint64_t covered = 0; next_window(widener, scattering, false, &covered, &window);) {
        int sources[MAX_LANES];
        for (unsigned i = 0; i < window.length; i++)
            sources[i] = ANY_LANE;
        for (unsigned i = 0; i < widener->lanes; i++)
            if (window.slots[i] != ANY_LANE)
                sources[window.slots[i]] = (int)i;
        LLVMValueRef arguments[] = {lanes_shuffle(builder, vector, NULL, sources, window.length),
                                    window_pointer(widener, scattering, &window),
                                    window_mask(widener, scattering, &window)};
        if (!mask_is_full(arguments[2]) && scattering->may_rewrite)
            blend_into(builder, arguments[0], arguments[1], arguments[2]);
        else if (!mask_is_full(arguments[2]))
            access_like(scattering->original,
                        ir_build_intrinsic(builder, "llvm.masked.store",
                                           LLVMVoidTypeInContext(widener->unit->context), arguments, 3));
        else if (ir_metadata(scattering->original, "nontemporal") && is_whole_register(widener, arguments[0]))
            stream(widener, scattering->original, arguments[0], arguments[1]);
        else
            access_like(scattering->original, LLVMBuildStore(builder, arguments[0], arguments[1]));
    }
}

unsigned windows_count(const struct widener *widener, const struct scattering *scattering)
{
    unsigned count = 0;
    struct window window;
    for (uint64_t covered = 0; next_window(widener, scattering, false, &covered, &window);)
        count++;
    return count;
}
