#include "compiler/vectorize/transpose.h"
#include "compiler/vectorize/bundles.h"
#include "compiler/vectorize/lanes.h"
#include <string.h>

struct transposed {
    unsigned count;
    LLVMValueRef rows[MAX_ROW_LENGTH], columns[MAX_ROW_LENGTH];
};

/* Each round parts the even elements of the whole matrix from the odd ones. */
static void deinterleave(LLVMBuilderRef builder, LLVMValueRef *vectors, unsigned count)
{
    unsigned lanes = ir_element_count(LLVMTypeOf(vectors[0]));
    int sources[2][lanes];
    for (unsigned i = 0; i < 2 * lanes; i++)
        sources[i % 2][i / 2] = (int)i;
    for (unsigned round = 1; round < count; round *= 2) {
        LLVMValueRef next[count];
        for (unsigned i = 0; i < count; i++)
            next[i / 2 + i % 2 * (count / 2)] =
                lanes_shuffle(builder, vectors[i & ~1U], vectors[i | 1U], sources[i % 2], lanes);
        memcpy(vectors, next, sizeof next);
    }
}

static void interleave(LLVMBuilderRef builder, LLVMValueRef *vectors, unsigned count)
{
    unsigned lanes = ir_element_count(LLVMTypeOf(vectors[0]));
    int sources[2][lanes];
    for (unsigned i = 0; i < 2 * lanes; i++)
        sources[i / lanes][i % lanes] = (int)(i / 2 + i % 2 * lanes);
    for (unsigned round = 1; round < count; round *= 2) {
        LLVMValueRef next[count];
        for (unsigned i = 0; i < count; i++)
            next[i] =
                lanes_shuffle(builder, vectors[i / 2], vectors[i / 2 + count / 2], sources[i % 2], lanes);
        memcpy(vectors, next, sizeof next);
    }
}

void transpose_to_columns(struct widener *widener, LLVMValueRef *vectors, unsigned count)
{
    if (count == 1)
        return;
    struct transposed *done = ARENA_NEW(widener->unit->arena, struct transposed, 1);
    done->count = count;
    memcpy(done->rows, vectors, count * sizeof(LLVMValueRef));
    deinterleave(widener->builder, vectors, count);
    memcpy(done->columns, vectors, count * sizeof(LLVMValueRef));
    map_put(&widener->transposes, vectors[0], done);
}

void transpose_to_rows(struct widener *widener, LLVMValueRef *vectors, unsigned count)
{
    const struct transposed *done = map_get(&widener->transposes, vectors[0]);
    if (done && done->count == count && memcmp(done->columns, vectors, count * sizeof(LLVMValueRef)) == 0)
        memcpy(vectors, done->rows, count * sizeof(LLVMValueRef));
    else
        interleave(widener->builder, vectors, count);
}
