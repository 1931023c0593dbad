#include "compiler/vectorize/memory/transpose.h"
#include "compiler/analysis/bundles.h"
#include "compiler/vectorize/wide/lanes.h"
#include <string.h>
#include <sys/param.h>

enum { SEGMENT_BYTES = 16 };

struct transposed {
    unsigned count;
    LLVMValueRef rows[MAX_ROW_LENGTH], columns[MAX_ROW_LENGTH];
};

/* A shuffle of two vectors is one instruction only within segments of this many lanes. Moving the segments
 * first does not pay for a single round. */
static unsigned segment_length(const struct unit *unit, const LLVMValueRef *vectors, unsigned count)
{
    unsigned lanes = ir_element_count(LLVMTypeOf(vectors[0]));
    uint64_t size = LLVMStoreSizeOfType(unit->layout, ir_element_type(LLVMTypeOf(vectors[0])));
    return unit_isa(unit)->has_full_shuffles || count == 2 ? lanes : MIN(lanes, SEGMENT_BYTES / size);
}

/* Deals the vectors' segments out to them in turn, so that each place in the vectors holds rows of its own.
 * Or collects them again. */
static void move_segments(LLVMBuilderRef builder, LLVMValueRef *vectors, unsigned count, unsigned length,
                          bool deals)
{
    unsigned places = ir_element_count(LLVMTypeOf(vectors[0])) / length;
    LLVMValueRef segments[count * places];
    for (unsigned i = 0; i < count * places; i++) {
        unsigned dealt = i % count * places + i / count;
        unsigned from = deals ? i : dealt;
        segments[deals ? dealt : i] =
            lanes_slice(builder, vectors[from / places], from % places * length, length);
    }
    for (unsigned i = 0; i < count; i++)
        vectors[i] = lanes_concatenate(builder, segments + (size_t)i * places, places);
}

/* Element `index` of two segments laid end to end, which start at lane `first` of two vectors. */
static int pair_source(unsigned lanes, unsigned length, unsigned first, unsigned index)
{
    return (int)(first + index % length + index / length * lanes);
}

/* Each round parts the even elements from the odd ones. */
static void deinterleave(LLVMBuilderRef builder, LLVMValueRef *vectors, unsigned count, unsigned length)
{
    unsigned lanes = ir_element_count(LLVMTypeOf(vectors[0]));
    int sources[2][lanes];
    for (unsigned first = 0; first < lanes; first += length)
        for (unsigned i = 0; i < 2 * length; i++)
            sources[i % 2][first + i / 2] = pair_source(lanes, length, first, i);
    move_segments(builder, vectors, count, length, true);
    for (unsigned round = 1; round < count; round *= 2) {
        LLVMValueRef next[count];
        for (unsigned i = 0; i < count; i++)
            next[i / 2 + i % 2 * (count / 2)] =
                lanes_shuffle(builder, vectors[i & ~1U], vectors[i | 1U], sources[i % 2], lanes);
        memcpy(vectors, next, sizeof next);
    }
}

static void interleave(LLVMBuilderRef builder, LLVMValueRef *vectors, unsigned count, unsigned length)
{
    unsigned lanes = ir_element_count(LLVMTypeOf(vectors[0]));
    int sources[2][lanes];
    for (unsigned first = 0; first < lanes; first += length)
        for (unsigned i = 0; i < 2 * length; i++)
            sources[i / length][first + i % length] =
                pair_source(lanes, length, first, i / 2 + i % 2 * length);
    for (unsigned round = 1; round < count; round *= 2) {
        LLVMValueRef next[count];
        for (unsigned i = 0; i < count; i++)
            next[i] =
                lanes_shuffle(builder, vectors[i / 2], vectors[i / 2 + count / 2], sources[i % 2], lanes);
        memcpy(vectors, next, sizeof next);
    }
    move_segments(builder, vectors, count, length, false);
}

void transpose_to_columns(struct widener *widener, LLVMValueRef *vectors, unsigned count)
{
    if (count == 1)
        return;
    struct transposed *done = ARENA_NEW(widener->unit->arena, struct transposed, 1);
    done->count = count;
    memcpy(done->rows, vectors, count * sizeof(LLVMValueRef));
    deinterleave(widener->builder, vectors, count, segment_length(widener->unit, vectors, count));
    memcpy(done->columns, vectors, count * sizeof(LLVMValueRef));
    map_put(&widener->transposes, vectors[0], done);
}

void transpose_to_rows(struct widener *widener, LLVMValueRef *vectors, unsigned count)
{
    if (count == 1)
        return;
    const struct transposed *done = map_get(&widener->transposes, vectors[0]);
    if (done && done->count == count && memcmp(done->columns, vectors, count * sizeof(LLVMValueRef)) == 0)
        memcpy(vectors, done->rows, count * sizeof(LLVMValueRef));
    else
        interleave(widener->builder, vectors, count, segment_length(widener->unit, vectors, count));
}
