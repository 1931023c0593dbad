/* Widens loads and stores: chooses from the address's shape how each vector reaches its rows.
 *
 * Precondition of `blended-stores`, which loads, blends and stores in place of a masked store: no other
 * thread sees the memory, and all lanes' places exist. So it is a row of an interleaved private array, or
 * padded local memory.
 * Precondition of `shared-indices`, by which inactive lanes load what an active one does: the load is not
 * volatile, and the tile has an active item, as it does at every gather. */
#include "compiler/vectorize/memory/accesses.h"
#include "compiler/analysis/shape_algebra.h"
#include "compiler/vectorize/memory/rows.h"
#include "compiler/vectorize/memory/tables.h"
#include "compiler/vectorize/wide/lanes.h"

static LLVMValueRef add_bytes(struct widener *widener, LLVMValueRef pointer, int64_t bytes)
{
    return bytes ? ir_build_offset(widener->builder, pointer, ir_int64(widener->unit->context, bytes))
                 : pointer;
}

/* One scalar root and a vector of narrow indices is the form that gather instructions take. */
static struct vectors row_pointers(struct widener *widener, const struct bundle *bundle)
{
    LLVMValueRef pointer = bundle->pointer;
    bool has_root = bundle_has_root(widener->shapes, bundle);
    struct vectors vectors = wide_vectors(widener, has_root ? LLVMGetOperand(pointer, 1) : pointer);
    LLVMValueRef root =
        has_root ? add_bytes(widener, wide_base(widener, LLVMGetOperand(pointer, 0)), bundle->offset) : NULL;
    for (unsigned v = 0; v < widener->vectors; v++)
        vectors.at[v] = has_root ? LLVMBuildGEP2(widener->builder, LLVMGetGEPSourceElementType(pointer), root,
                                                 &vectors.at[v], 1, "")
                                 : add_bytes(widener, vectors.at[v], bundle->offset);
    return vectors;
}

/* That of any active item, of which there must be one. */
static LLVMValueRef active_value(struct widener *widener, LLVMValueRef original)
{
    LLVMBuilderRef builder = widener->builder;
    struct vectors values = wide_vectors(widener, original);
    LLVMValueRef value = values.at[0];
    LLVMValueRef mask = widener->mask.at[0];
    for (unsigned v = 1; v < widener->vectors; v++) {
        value = wide_select(widener, widener->mask.at[v], values.at[v], value);
        mask = LLVMBuildOr(builder, mask, widener->mask.at[v], "");
    }
    return LLVMBuildExtractElement(builder, value, mask_last_lane(builder, mask), "");
}

/* A gather takes the vector of indices apart each time. Here LLVM does so once for all that share it. */
static void load_by_shared_index(struct widener *widener, const struct bundle *bundle, LLVMTypeRef element,
                                 struct columns *columns)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef index = LLVMGetOperand(bundle->pointer, 1);
    LLVMValueRef root =
        add_bytes(widener, wide_base(widener, LLVMGetOperand(bundle->pointer, 0)), bundle->offset);
    LLVMValueRef spare = wide_splat(widener, active_value(widener, index));
    struct vectors indices = wide_vectors(widener, index);
    for (unsigned v = 0; v < widener->vectors; v++) {
        LLVMValueRef safe = wide_select(widener, widener->mask.at[v], indices.at[v], spare);
        columns->at[v][0] = LLVMGetPoison(wide_type(widener, element));
        for (unsigned lane = 0; lane < widener->lanes; lane++) {
            LLVMValueRef place = LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(bundle->pointer), root,
                                               &(LLVMValueRef){lanes_extract(builder, safe, lane)}, 1, "");
            LLVMValueRef value = access_like(bundle->anchor, LLVMBuildLoad2(builder, element, place, ""));
            columns->at[v][0] = lanes_insert(builder, columns->at[v][0], value, lane);
        }
    }
}

static void look_up_or_gather(struct widener *widener, const struct look_up *look_up, const struct rows *rows,
                              LLVMValueRef *columns)
{
    LLVMValueRef found[MAX_ROW_LENGTH];
    struct choice choice = choice_begin(widener, look_up->fits);
    table_read(widener, look_up, rows->element, found);
    choice_otherwise(widener, &choice);
    rows_move(widener, rows, columns);
    choice_end(widener, &choice, found, columns, rows->length);
}

static void move_scattered(struct widener *widener, const struct bundle *bundle, struct rows rows,
                           struct table_plan table, struct columns *columns)
{
    struct vectors pointers = row_pointers(widener, bundle);
    for (unsigned v = 0; v < widener->vectors; v++) {
        rows.mask = widener->mask.at[v];
        rows.pointer = pointers.at[v];
        if (!table.pieces) {
            rows_move(widener, &rows, columns->at[v]);
            continue;
        }
        struct look_up look_up = table_locate(widener, bundle, table, v);
        if (table.is_stretch)
            look_up_or_gather(widener, &look_up, &rows, columns->at[v]);
        else
            table_read(widener, &look_up, rows.element, columns->at[v]);
    }
}

/* The vectors are the columns of one set of rows. */
static void move_across_vectors(struct widener *widener, const struct bundle *bundle, struct rows rows,
                                struct columns *columns)
{
    LLVMValueRef transposed[MAX_ROW_LENGTH];
    rows.pointer = add_bytes(widener, wide_base(widener, bundle->pointer), bundle->offset);
    rows.offsets = shape_of(widener->shapes, bundle->pointer)->offsets;
    rows.length = widener->vectors;
    rows.mask = LLVMConstAllOnes(LLVMTypeOf(widener->mask.at[0]));
    for (unsigned v = 0; v < widener->vectors; v++)
        transposed[v] = columns->at[v][0];
    rows_move(widener, &rows, transposed);
    for (unsigned v = 0; v < widener->vectors; v++)
        columns->at[v][0] = transposed[v];
}

static void move_regular(struct widener *widener, const struct bundle *bundle, struct rows rows, bool is_full,
                         struct columns *columns)
{
    if ((is_full || masks_are_full(widener->mask.at, widener->vectors)) &&
        bundle_runs_across_vectors(widener->shapes, bundle)) {
        move_across_vectors(widener, bundle, rows, columns);
        return;
    }
    int64_t offsets[MAX_LANES];
    rows.pointer = wide_base(widener, bundle->pointer);
    rows.offsets = offsets;
    for (unsigned v = 0; v < widener->vectors; v++) {
        for (unsigned lane = 0; lane < widener->lanes; lane++)
            offsets[lane] = bundle->offset + shape_offset(shape_of(widener->shapes, bundle->pointer),
                                                          v * widener->lanes + lane);
        rows.mask = is_full ? LLVMConstAllOnes(LLVMTypeOf(widener->mask.at[v])) : widener->mask.at[v];
        rows_move(widener, &rows, columns->at[v]);
    }
}

/* A masked load costs little wherever there is one. */
static bool masks_cheaply(const struct widener *widener, const struct bundle *bundle, bool is_store)
{
    return rows_have_masked_access(widener->unit, bundle->element_size) &&
           (!is_store || unit_isa(widener->unit)->has_cheap_masked_stores);
}

/* Whether the bundle indexes an object whose padding is as long as the tile's rows and `excess` bytes. */
static bool has_room(const struct widener *widener, const struct bundle *bundle, uint64_t excess)
{
    const struct shape *shape = shape_of(widener->shapes, bundle->pointer);
    uint64_t bytes = shape_span(widener->shapes, shape) + (uint64_t)bundle->length * bundle->element_size;
    return bytes + excess <= READABLE_PADDING && !LLVMGetVolatile(bundle->anchor) &&
           bundle_indexed_object(widener->unit, bundle).is_padded;
}

/* Whether all items use the same index of an interleaved array. */
static bool is_private_row(const struct widener *widener, const struct bundle *bundle)
{
    if (bundle->length > 1 || LLVMGetVolatile(bundle->anchor) ||
        !ir_metadata(bundle->anchor, MARK_INTERLEAVED))
        return false;
    const struct shape *shape = shape_of(widener->shapes, bundle->pointer);
    for (unsigned i = 0; i < widener->lanes * widener->vectors; i++)
        if (shape_offset(shape, i) != (int64_t)i * bundle->element_size)
            return false;
    return true;
}

/* No other thread sees local or private memory, so a store can load, blend and store where it would need a
 * mask. */
static bool stores_by_blending(const struct widener *widener, const struct bundle *bundle)
{
    if (!plan_allows(widener->unit->plan, TECHNIQUE_BLENDED_STORES) || masks_cheaply(widener, bundle, true))
        return false;
    return is_private_row(widener, bundle) ||
           (has_room(widener, bundle, (uint64_t)widener->lanes * bundle->element_size) &&
            bundle_indexed_object(widener->unit, bundle).kind == OBJECT_LOCAL);
}

/* Whether all items' rows may be touched, active or not. In a padded object it is enough that they start
 * inside it: any active item's row lies in it, and the others then end in its padding at the latest. */
static LLVMValueRef may_touch_all(struct widener *widener, const struct bundle *bundle,
                                  const struct rows *rows)
{
    LLVMBuilderRef builder = widener->builder;
    const struct shape *shape = shape_of(widener->shapes, bundle->pointer);
    if (rows->may_rewrite || (!rows->is_store && is_private_row(widener, bundle)))
        return masks_any(builder, widener->mask.at, widener->vectors);
    if (!has_room(widener, bundle, 0) || rows->is_store)
        return masks_all(builder, widener->mask.at, widener->vectors);
    int64_t lowest = shape_offset(shape, shape_extremes(widener->shapes, shape).least);
    LLVMValueRef start = add_bytes(widener, wide_base(widener, bundle->pointer), bundle->offset + lowest);
    LLVMValueRef root = wide_base(widener, bundle_indexed_object(widener->unit, bundle).root);
    LLVMValueRef is_inside = LLVMBuildICmp(builder, LLVMIntUGE, start, root, "");
    return LLVMBuildAnd(builder, masks_any(builder, widener->mask.at, widener->vectors),
                        LLVMBuildFreeze(builder, is_inside, ""), "");
}

void bundle_move(struct widener *widener, const struct bundle *bundle, bool is_store, LLVMTypeRef element,
                 struct columns *columns)
{
    enum shape_kind kind = shape_of(widener->shapes, bundle->pointer)->kind;
    struct rows rows = {.original = bundle->anchor,
                        .is_store = is_store,
                        .element = element,
                        .length = bundle->length,
                        .is_padded = object_of(widener->unit, bundle->pointer).is_padded};
    bool tests_mask =
        !masks_are_full(widener->mask.at, widener->vectors) && !masks_cheaply(widener, bundle, is_store);
    bool may_choose = widener_may_choose(widener);
    if (kind == SHAPE_VARYING || (kind == SHAPE_GUESSED && !may_choose)) {
        struct table_plan table = table_plan(widener->shapes, bundle);
        if (table.is_stretch && !may_choose)
            table = (struct table_plan){0};
        if (!table.pieces)
            unit_report(widener->unit, bundle->anchor, is_store ? "scatters" : "gathers");
        if (!table.pieces && bundle->shares_index)
            load_by_shared_index(widener, bundle, element, columns);
        else
            move_scattered(widener, bundle, rows, table, columns);
        return;
    }
    struct rows plain_rows = rows;
    plain_rows.may_rewrite = is_store && stores_by_blending(widener, bundle);
    if (kind != SHAPE_GUESSED && !(tests_mask && may_choose)) {
        move_regular(widener, bundle, tests_mask ? rows : plain_rows, false, columns);
        return;
    }
    LLVMValueRef is_plain = wide_holds(widener, bundle->pointer);
    if (tests_mask)
        is_plain = LLVMBuildAnd(widener->builder, is_plain, may_touch_all(widener, bundle, &plain_rows), "");
    struct columns plain = *columns;
    struct choice choice = choice_begin(widener, is_plain);
    move_regular(widener, bundle, plain_rows, tests_mask && !plain_rows.may_rewrite, &plain);
    choice_otherwise(widener, &choice);
    if (kind == SHAPE_GUESSED)
        move_scattered(widener, bundle, rows, (struct table_plan){0}, columns);
    else if (!plain_rows.may_rewrite) /* which fails only if no item is active */
        move_regular(widener, bundle, rows, false, columns);
    choice_end(widener, &choice, plain.at[0], columns->at[0],
               is_store ? 0 : widener->vectors * MAX_ROW_LENGTH);
}

/* Of the values that items store to one place, any active item's may stay. */
static void store_to_one_place(struct widener *widener, LLVMValueRef store)
{
    access_like(store, LLVMBuildStore(widener->builder, active_value(widener, LLVMGetOperand(store, 0)),
                                      wide_base(widener, LLVMGetOperand(store, 1))));
}

/* The members of a row agree in size, but not always in type. */
static LLVMTypeRef common_type(const struct widener *widener, const struct bundle *bundle)
{
    LLVMTypeRef type = ir_access_type(bundle->anchor);
    for (unsigned i = 0; i < bundle->length; i++)
        if (bundle->members[i] && (ir_access_type(bundle->members[i]) != type || ir_is_pointer(type)))
            return LLVMIntTypeInContext(widener->unit->context, 8 * bundle->element_size);
    return type;
}

static LLVMValueRef reinterpret(struct widener *widener, LLVMValueRef vector, LLVMTypeRef element)
{
    LLVMOpcode opcode = ir_is_pointer(element)                               ? LLVMIntToPtr
                        : ir_is_pointer(ir_element_type(LLVMTypeOf(vector))) ? LLVMPtrToInt
                                                                             : LLVMBitCast;
    return LLVMBuildCast(widener->builder, opcode, vector, wide_type(widener, element), "");
}

void widen_access(struct widener *widener, LLVMValueRef access)
{
    const struct bundle *bundle = map_get(&widener->bundles, access);
    bool is_store = LLVMIsAStoreInst(access);
    if (access != bundle->anchor)
        return;
    if (is_uniform(widener->shapes, bundle->pointer)) {
        store_to_one_place(widener, access);
        return;
    }
    LLVMTypeRef element = common_type(widener, bundle);
    struct columns columns = {0};
    for (unsigned i = 0; is_store && i < bundle->length; i++) {
        struct vectors values = wide_vectors(widener, LLVMGetOperand(bundle->members[i], 0));
        for (unsigned v = 0; v < widener->vectors; v++)
            columns.at[v][i] = reinterpret(widener, values.at[v], element);
    }
    bundle_move(widener, bundle, is_store, element, &columns);
    for (unsigned i = 0; !is_store && i < bundle->length; i++) {
        struct wide *wide = bundle->members[i] ? wide_define(widener, bundle->members[i]) : NULL;
        for (unsigned v = 0; wide && v < widener->vectors; v++)
            wide->vectors.at[v] = reinterpret(widener, columns.at[v][i], LLVMTypeOf(bundle->members[i]));
    }
}

void widen_prefetch(struct widener *widener, LLVMValueRef call)
{
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    const struct shape *shape = shape_of(widener->shapes, pointer);
    struct list lines = {.arena = widener->unit->arena};
    for (unsigned i = 0; shape_has_base(shape) && i < widener->lanes * widener->vectors; i++) {
        LLVMValueRef line = ir_int64(widener->unit->context, shape_offset(shape, i) & -CACHE_LINE);
        if (list_contains(&lines, line))
            continue;
        list_push(&lines, line);
        LLVMValueRef clone = LLVMInstructionClone(call);
        LLVMSetOperand(clone, 0, ir_build_offset(widener->builder, wide_base(widener, pointer), line));
        LLVMInsertIntoBuilder(widener->builder, clone);
    }
}
