/* The rows of a vector, padded to a power of two and laid end to end, make as many "dense" vectors as
 * there are columns. Memory is moved to and from those, and shuffles do the rest. */
#include "compiler/vectorize/memory/rows.h"
#include "compiler/vectorize/memory/transpose.h"
#include "compiler/vectorize/memory/windows.h"
#include "compiler/vectorize/wide/lanes.h"
#include <stdlib.h>
#include <sys/param.h>

enum { LEAST_LANES_PER_SHARED_ROW = 4, WORD_BYTES = 4 };

static bool share_root(LLVMValueRef pointers)
{
    return LLVMIsAGetElementPtrInst(pointers) && LLVMGetNumOperands(pointers) == 2 &&
           ir_is_pointer(LLVMTypeOf(LLVMGetOperand(pointers, 0)));
}

bool rows_have_masked_access(const struct unit *unit, uint64_t element_size)
{
    unsigned least = unit_isa(unit)->least_masked_bytes;
    return least && element_size >= least;
}

static unsigned padded_length(const struct rows *rows)
{
    unsigned length = 1;
    while (length < rows->length)
        length *= 2;
    return length;
}

static int64_t element_size(const struct widener *widener, const struct rows *rows)
{
    return (int64_t)LLVMStoreSizeOfType(widener->unit->layout, rows->element);
}

static struct scattering dense_vector(const struct widener *widener, const struct rows *rows, unsigned index)
{
    struct scattering scattering = {rows->pointer, rows->element, rows->original,
                                    rows->mask,    INT64_MAX,     INT64_MIN,
                                    {0},           {0},           rows->may_rewrite};
    int64_t size = element_size(widener, rows);
    for (unsigned i = 0; i < widener->lanes; i++) {
        unsigned lane = (index * widener->lanes + i) / padded_length(rows);
        unsigned column = (index * widener->lanes + i) % padded_length(rows);
        scattering.offsets[i] = rows->offsets[lane] + column * size;
        scattering.owners[i] = column < rows->length ? (int)lane : ANY_LANE;
        scattering.first = MIN(scattering.first, rows->offsets[i]);
        scattering.end = MAX(scattering.end, rows->offsets[i] + rows->length * size);
    }
    return scattering;
}

static bool is_first_at_its_row(const struct rows *rows, unsigned lane)
{
    for (unsigned i = 0; i < lane; i++)
        if (rows->offsets[i] == rows->offsets[lane])
            return false;
    return true;
}

static unsigned count_distinct_rows(const struct widener *widener, const struct rows *rows)
{
    unsigned count = 0;
    for (unsigned i = 0; i < widener->lanes; i++)
        count += is_first_at_its_row(rows, i);
    return count;
}

/* Of the lanes that share the row of `lane`, the last active one stores it. */
static void store_shared_row(struct widener *widener, const struct rows *rows, unsigned lane,
                             const LLVMValueRef *columns)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMContextRef context = widener->unit->context;
    int64_t shares[MAX_LANES];
    for (unsigned i = 0; i < widener->lanes; i++)
        shares[i] = rows->offsets[i] == rows->offsets[lane];
    LLVMValueRef mask = LLVMBuildAnd(
        builder, rows->mask, lanes_constant(LLVMInt1TypeInContext(context), shares, widener->lanes), "");
    LLVMBasicBlockRef store = ir_add_block(builder);
    LLVMBasicBlockRef done = ir_add_block(builder);
    LLVMBuildCondBr(builder, masks_any(builder, &mask, 1), store, done);
    LLVMPositionBuilderAtEnd(builder, store);
    LLVMValueRef last = mask_last_lane(builder, mask);
    for (unsigned i = 0; i < rows->length; i++) {
        int64_t offset = rows->offsets[lane] + i * element_size(widener, rows);
        LLVMValueRef pointer = ir_build_offset(builder, rows->pointer, ir_int64(context, offset));
        access_like(rows->original,
                    LLVMBuildStore(builder, LLVMBuildExtractElement(builder, columns[i], last, ""), pointer));
    }
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, done);
    widener->choice_count++;
}

static bool stores_few_rows(const struct widener *widener, const struct rows *rows)
{
    return rows->is_store && rows->offsets && !mask_is_full(rows->mask) && widener_may_choose(widener) &&
           count_distinct_rows(widener, rows) * LEAST_LANES_PER_SHARED_ROW <= widener->lanes;
}

static bool rows_overlap(const struct widener *widener, const struct rows *rows)
{
    for (unsigned lane = 0; lane < widener->lanes; lane++)
        for (unsigned earlier = 0; earlier < lane; earlier++)
            if (llabs(rows->offsets[lane] - rows->offsets[earlier]) <
                rows->length * element_size(widener, rows))
                return true;
    return false;
}

static bool suits_windows(const struct widener *widener, const struct rows *rows)
{
    if (!rows->offsets)
        return false;
    if (mask_is_full(rows->mask))
        return true;
    if (!rows->may_rewrite && !rows_have_masked_access(widener->unit, element_size(widener, rows)))
        return false; /* LLVM would branch for each lane */
    struct scattering scattering = dense_vector(widener, rows, 0);
    return windows_count(widener, &scattering) * padded_length(rows) <=
               masked_window_limit(widener->lanes, padded_length(rows)) &&
           !(rows->is_store && rows_overlap(widener, rows));
}

static void move_by_windows(struct widener *widener, const struct rows *rows, LLVMValueRef *dense)
{
    for (unsigned i = 0; i < padded_length(rows); i++) {
        struct scattering scattering = dense_vector(widener, rows, i);
        if (rows->is_store)
            windows_store(widener, &scattering, dense[i]);
        else
            dense[i] = windows_load(widener, &scattering);
    }
}

static LLVMValueRef lane_pointers(struct widener *widener, const struct rows *rows)
{
    if (!rows->offsets)
        return rows->pointer;
    LLVMTypeRef word = LLVMInt64TypeInContext(widener->unit->context);
    return ir_build_offset(widener->builder, rows->pointer,
                           lanes_constant(word, rows->offsets, widener->lanes));
}

/* There is a scatter instruction too, but it is no faster than a store for each lane. */
static bool has_gather_instruction(const struct widener *widener, const struct rows *rows)
{
    return !rows->is_store && rows->length == 1 && (element_size(widener, rows) >= 4 || rows->is_padded) &&
           unit_isa(widener->unit)->has_gather && widener->lanes > 1;
}

/* An element smaller than a word comes with the bytes after it. */
static LLVMValueRef gather(struct widener *widener, const struct rows *rows)
{
    LLVMContextRef context = widener->unit->context;
    int64_t size = element_size(widener, rows);
    LLVMTypeRef type = wide_type(widener, size < 4 ? LLVMInt32TypeInContext(context) : rows->element);
    LLVMValueRef arguments[] = {lane_pointers(widener, rows), rows->mask, LLVMGetPoison(type)};
    LLVMValueRef column = access_like(
        rows->original, ir_build_intrinsic(widener->builder, "llvm.masked.gather", type, arguments, 3));
    if (size < 4)
        column = LLVMBuildTrunc(widener->builder, column,
                                wide_type(widener, LLVMIntTypeInContext(context, 8 * size)), "");
    return LLVMBuildBitCast(widener->builder, column, wide_type(widener, rows->element), "");
}

/* Lanes leave a vector fastest by way of memory, which `volatile` keeps LLVM from undoing. */
static void unpack(struct widener *widener, LLVMValueRef vector, LLVMValueRef *scalars)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef element = ir_element_type(LLVMTypeOf(vector));
    if (widener->lanes == 1) {
        scalars[0] = lanes_extract(builder, vector, 0);
        return;
    }
    LLVMValueRef room = widener_scratch(widener);
    LLVMSetVolatile(LLVMBuildStore(builder, vector, room), true);
    for (unsigned i = 0; i < widener->lanes; i++) {
        LLVMValueRef index = ir_int64(widener->unit->context, i);
        scalars[i] =
            LLVMBuildLoad2(builder, element, LLVMBuildGEP2(builder, element, room, &index, 1, ""), "");
        LLVMSetVolatile(scalars[i], true);
    }
}

/* Inactive lanes are pointed at scratch memory, so that none needs a branch. */
static void unpack_pointers(struct widener *widener, const struct rows *rows, LLVMValueRef *pointers)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef vector = lane_pointers(widener, rows);
    if (!mask_is_full(rows->mask)) {
        LLVMValueRef nowhere =
            LLVMBuildPointerCast(builder, widener_scratch(widener), ir_element_type(LLVMTypeOf(vector)), "");
        vector = LLVMBuildSelect(builder, rows->mask, vector, wide_splat(widener, nowhere), "");
    }
    bool has_root = share_root(vector);
    unpack(widener, has_root ? LLVMGetOperand(vector, 1) : vector, pointers);
    for (unsigned i = 0; has_root && i < widener->lanes; i++)
        pointers[i] = LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(vector), LLVMGetOperand(vector, 0),
                                    &pointers[i], 1, "");
}

static void move_by_lanes(struct widener *widener, const struct rows *rows, LLVMValueRef *dense)
{
    LLVMBuilderRef builder = widener->builder;
    unsigned padded = padded_length(rows);
    LLVMValueRef pointers[MAX_LANES];
    LLVMValueRef loaded[MAX_LANES];
    unpack_pointers(widener, rows, pointers);
    LLVMValueRef matrix = rows->is_store ? lanes_concatenate(builder, dense, padded) : NULL;
    for (unsigned i = 0; i < widener->lanes; i++) {
        if (rows->is_store) {
            access_like(
                rows->original,
                LLVMBuildStore(builder, lanes_slice(builder, matrix, i * padded, rows->length), pointers[i]));
        } else {
            LLVMValueRef row =
                LLVMBuildLoad2(builder, LLVMVectorType(rows->element, rows->length), pointers[i], "");
            loaded[i] = lanes_slice(builder, access_like(rows->original, row), 0, padded);
        }
    }
    unsigned rows_per_vector = MAX(1, widener->lanes / padded);
    for (unsigned i = 0; !rows->is_store && i < padded; i++) {
        LLVMValueRef joined =
            lanes_concatenate(builder, loaded + i * widener->lanes / padded, rows_per_vector);
        dense[i] = lanes_slice(builder, joined, i * widener->lanes % padded, widener->lanes);
    }
}

/* Shifts part the bytes of a word faster than shuffles do. But a transpose of rows that lie end to end is
 * cheap, or cancels with another. */
static bool suits_words(const struct widener *widener, const struct rows *rows)
{
    int64_t size = element_size(widener, rows), bytes = size * rows->length;
    if (rows->length == 1 || rows->length != padded_length(rows) || size >= WORD_BYTES)
        return false;
    bool is_dense = rows->offsets && llabs(rows->offsets[widener->lanes > 1] - rows->offsets[0]) <= bytes;
    return bytes <= WORD_BYTES ||
           (!is_dense && widener->lanes * WORD_BYTES <= unit_isa(widener->unit)->register_bytes);
}

static void move_as_words(struct widener *widener, const struct rows *rows, LLVMValueRef *columns)
{
    LLVMBuilderRef builder = widener->builder;
    uint64_t bits = 8 * element_size(widener, rows);
    unsigned parts = MIN(rows->length, WORD_BYTES / element_size(widener, rows));
    struct rows words = *rows;
    words.element = LLVMIntTypeInContext(widener->unit->context, bits * parts);
    words.length = rows->length / parts;
    LLVMTypeRef type = wide_type(widener, words.element);
    LLVMTypeRef part_type = wide_type(widener, LLVMIntTypeInContext(widener->unit->context, bits));
    LLVMValueRef word[MAX_ROW_LENGTH] = {0};
    for (unsigned i = 0; rows->is_store && i < rows->length; i++) {
        LLVMValueRef part = LLVMBuildZExt(
            builder, LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, columns[i], ""), part_type, ""), type,
            "");
        part = LLVMBuildShl(builder, part, ir_integer(type, i % parts * bits), "");
        word[i / parts] = i % parts ? LLVMBuildOr(builder, word[i / parts], part, "") : part;
    }
    rows_move(widener, &words, word);
    for (unsigned i = 0; !rows->is_store && i < rows->length; i++) {
        LLVMValueRef part = LLVMBuildTrunc(
            builder, LLVMBuildLShr(builder, word[i / parts], ir_integer(type, i % parts * bits), ""),
            part_type, "");
        columns[i] = LLVMBuildBitCast(builder, part, wide_type(widener, rows->element), "");
    }
}

void rows_move(struct widener *widener, const struct rows *rows, LLVMValueRef *columns)
{
    unsigned padded = padded_length(rows);
    if (padded > rows->length && rows->is_padded && !rows->is_store && !rows->offsets) {
        struct rows whole = *rows; /* one load for each lane, rather than several short ones */
        whole.length = padded;
        rows_move(widener, &whole, columns);
        return;
    }
    if (suits_words(widener, rows)) {
        move_as_words(widener, rows, columns);
        return;
    }
    if (stores_few_rows(widener, rows)) {
        for (unsigned lane = 0; lane < widener->lanes; lane++)
            if (is_first_at_its_row(rows, lane))
                store_shared_row(widener, rows, lane, columns);
        return;
    }
    for (unsigned i = rows->length; i < padded; i++)
        columns[i] = LLVMGetPoison(wide_type(widener, rows->element));
    if (rows->is_store)
        transpose_to_rows(widener, columns, padded);
    if (suits_windows(widener, rows))
        move_by_windows(widener, rows, columns);
    else if (!has_gather_instruction(widener, rows))
        move_by_lanes(widener, rows, columns);
    else
        columns[0] = gather(widener, rows);
    if (!rows->is_store)
        transpose_to_columns(widener, columns, padded);
}
