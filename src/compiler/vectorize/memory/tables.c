/* Whole registers are loaded. They may reach past the end of the object, so it must be a constant of known
 * size or lie in memory that the driver pads. */
#include "compiler/vectorize/memory/tables.h"
#include "compiler/analysis/spread.h"
#include "compiler/bridge/analysis.h"
#include "compiler/vectorize/wide/cross_lane.h"
#include "compiler/vectorize/wide/lanes.h"
#include <sys/param.h>

enum { WORD_BYTES = 4, MAX_PERMUTES = 8, MAX_STRETCH_REGISTERS = 4 };
_Static_assert(MAX_PERMUTES * 2 * MAX_REGISTER_BYTES <= READABLE_PADDING, "a table is read in full");

static unsigned registers_per_piece(const struct unit *unit)
{
    return unit_isa(unit)->permutes_two_registers ? 2 : 1;
}

static uint64_t piece_bytes(const struct unit *unit)
{
    return (uint64_t)unit_isa(unit)->register_bytes * registers_per_piece(unit);
}

static LLVMValueRef root_of(const struct bundle *bundle)
{
    return LLVMGetOperand(bundle->pointer, 0);
}

struct object bundle_indexed_object(const struct unit *unit, const struct bundle *bundle)
{
    return LLVMIsAGetElementPtrInst(bundle->pointer) ? object_at(unit, root_of(bundle))
                                                     : object_of(unit, NULL);
}

static LLVMValueRef index_of(const struct bundle *bundle)
{
    return LLVMGetOperand(bundle->pointer, 1);
}

/* The bytes that one step of the index moves. */
static uint64_t index_unit(const struct unit *unit, const struct bundle *bundle)
{
    return LLVMABISizeOfType(unit->layout, LLVMGetGEPSourceElementType(bundle->pointer));
}

static bool can_permute(const struct shapes *shapes, const struct bundle *bundle)
{
    const struct unit *unit = shapes->unit;
    const struct isa *isa = unit_isa(unit);
    if (!plan_allows(unit->plan, TECHNIQUE_LOOK_UPS) || !isa->permute ||
        shapes->tile->lanes * WORD_BYTES != isa->register_bytes)
        return false;
    if (!LLVMIsALoadInst(bundle->anchor) || LLVMGetVolatile(bundle->anchor) ||
        !LLVMIsAGetElementPtrInst(bundle->pointer) || LLVMGetNumOperands(bundle->pointer) != 2)
        return false;
    struct object object = bundle_indexed_object(unit, bundle);
    return bundle->element_size <= WORD_BYTES && powerof2(index_unit(unit, bundle)) &&
           LLVMTypeOf(index_of(bundle)) == LLVMInt32TypeInContext(unit->context) &&
           (object.kind == OBJECT_TABLE || object.is_padded);
}

/* The table is as much as the index can reach, or else the whole object: the index may then be negative. */
static struct table_plan plan_whole_table(const struct unit *unit, const struct bundle *bundle)
{
    uint64_t size = bundle_indexed_object(unit, bundle).bound;
    uint64_t reach = bridge_largest_value(index_of(bundle)) * index_unit(unit, bundle) +
                     (uint64_t)bundle->length * bundle->element_size;
    bool starts_inside = bundle->offset >= 0 && (uint64_t)bundle->offset < size && reach < size;
    if (index_unit(unit, bundle) < bundle->element_size ||
        (!starts_inside && bundle->offset % bundle->element_size))
        return (struct table_plan){0};
    uint64_t bytes = starts_inside ? reach : size;
    unsigned most = unit_isa(unit)->permutes_two_registers ? MAX_PERMUTES : MAX_PERMUTES / 2;
    if (bytes > most * piece_bytes(unit) / howmany(bundle->length, 2))
        return (struct table_plan){0};
    return (struct table_plan){howmany(bytes, piece_bytes(unit)), false, starts_inside ? bundle->offset : 0};
}

static struct table_plan plan_stretch(const struct shapes *shapes, const struct bundle *bundle)
{
    const struct unit *unit = shapes->unit;
    if (!bundle_indexed_object(unit, bundle).is_padded)
        return (struct table_plan){0};
    double bytes = (spread_of(shapes, index_of(bundle)) + 1) * (double)index_unit(unit, bundle) +
                   bundle->length * bundle->element_size;
    for (unsigned pieces = 1; pieces * registers_per_piece(unit) <= MAX_STRETCH_REGISTERS; pieces *= 2)
        if (bytes <= (double)(pieces * piece_bytes(unit)))
            return (struct table_plan){pieces, true, 0};
    return (struct table_plan){0};
}

struct table_plan table_plan(const struct shapes *shapes, const struct bundle *bundle)
{
    if (!can_permute(shapes, bundle))
        return (struct table_plan){0};
    struct table_plan whole = plan_whole_table(shapes->unit, bundle);
    return whole.pieces ? whole : plan_stretch(shapes, bundle);
}

/* Turns a count of index units into one of whole elements. */
static LLVMValueRef in_elements(struct widener *widener, const struct bundle *bundle, LLVMValueRef steps)
{
    uint64_t unit = index_unit(widener->unit, bundle);
    LLVMTypeRef type = LLVMTypeOf(steps);
    return unit < bundle->element_size
               ? LLVMBuildUDiv(widener->builder, steps, ir_integer(type, bundle->element_size / unit), "")
               : LLVMBuildMul(widener->builder, steps, ir_integer(type, unit / bundle->element_size), "");
}

/* The stretch starts at the lowest active lane's row. The others must lie whole elements after that. */
static void locate_stretch(struct widener *widener, struct look_up *look_up, LLVMValueRef indices,
                           LLVMValueRef mask)
{
    LLVMBuilderRef builder = widener->builder;
    const struct bundle *bundle = look_up->bundle;
    LLVMTypeRef type = LLVMTypeOf(indices);
    uint64_t unit = index_unit(widener->unit, bundle);
    uint64_t room =
        look_up->plan.pieces * piece_bytes(widener->unit) - (uint64_t)bundle->length * bundle->element_size;
    LLVMValueRef lowest =
        lanes_reduce(builder, VECTOR_MIN, wide_select(widener, mask, indices, ir_integer(type, INT32_MAX)));
    LLVMValueRef steps = LLVMBuildSub(builder, indices, lowest, "");
    LLVMValueRef skew =
        LLVMBuildURem(builder, steps, ir_integer(type, MAX(1, bundle->element_size / unit)), "");
    LLVMValueRef strays =
        LLVMBuildOr(builder, LLVMBuildIsNotNull(builder, skew, ""),
                    LLVMBuildICmp(builder, LLVMIntUGT, steps, ir_integer(type, room / unit), ""), "");
    strays = mask_where(builder, mask, strays);
    look_up->fits = LLVMBuildAnd(builder, masks_any(builder, &mask, 1),
                                 LLVMBuildNot(builder, masks_any(builder, &strays, 1), ""), "");
    LLVMValueRef first = lanes_extract(builder, lowest, 0);
    look_up->start =
        LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(bundle->pointer), look_up->start, &first, 1, "");
    look_up->distances = in_elements(widener, bundle, steps);
}

struct look_up table_locate(struct widener *widener, const struct bundle *bundle, struct table_plan plan,
                            unsigned vector)
{
    LLVMBuilderRef builder = widener->builder;
    int64_t start = plan.is_stretch ? bundle->offset : plan.start;
    struct look_up look_up = {.bundle = bundle,
                              .plan = plan,
                              .start = ir_build_offset(builder, wide_base(widener, root_of(bundle)),
                                                       ir_int64(widener->unit->context, start))};
    LLVMValueRef indices = LLVMBuildFreeze(builder, wide_vectors(widener, index_of(bundle)).at[vector], "");
    if (plan.is_stretch)
        locate_stretch(widener, &look_up, indices, widener->mask.at[vector]);
    else
        look_up.distances = LLVMBuildAdd(
            builder, in_elements(widener, bundle, indices),
            ir_integer(LLVMTypeOf(indices), (bundle->offset - start) / bundle->element_size), "");
    return look_up;
}

struct table {
    LLVMValueRef registers[2 * MAX_PERMUTES];
    unsigned pieces;
};

static LLVMValueRef load_register(struct widener *widener, const struct look_up *look_up, uint64_t distance)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMContextRef context = widener->unit->context;
    struct object object = bundle_indexed_object(widener->unit, look_up->bundle);
    LLVMTypeRef type = wide_type(widener, LLVMInt32TypeInContext(context));
    uint64_t readable = object.is_padded ? UINT64_MAX : object.bound - look_up->plan.start;
    unsigned size = widener->lanes * WORD_BYTES;
    if (distance >= readable)
        return LLVMConstNull(type);
    LLVMValueRef pointer = ir_build_offset(builder, look_up->start, ir_int64(context, distance));
    LLVMValueRef bytes = LLVMBuildLoad2(
        builder,
        readable - distance >= size ? type
                                    : LLVMVectorType(LLVMInt8TypeInContext(context), readable - distance),
        pointer, "");
    access_like(look_up->bundle->anchor, bytes);
    if (LLVMTypeOf(bytes) != type)
        bytes = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, lanes_slice(builder, bytes, 0, size), ""),
                                 type, "");
    return bytes;
}

/* Looks in `count` pieces from `first` on, a power of two, of which the last may not exist. */
static LLVMValueRef pick_words(struct widener *widener, const struct table *table, LLVMValueRef indices,
                               unsigned first, unsigned count)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(indices);
    const struct isa *isa = unit_isa(widener->unit);
    if (count == 1 && isa->permutes_two_registers)
        return ir_build_intrinsic(builder, isa->permute, type,
                                  (LLVMValueRef[]){table->registers[2 * (size_t)first], indices,
                                                   table->registers[2 * (size_t)first + 1]},
                                  3);
    if (count == 1)
        return ir_build_intrinsic(builder, isa->permute, type,
                                  (LLVMValueRef[]){table->registers[first], indices}, 2);
    LLVMValueRef low = pick_words(widener, table, indices, first, count / 2);
    if (first + count / 2 >= table->pieces)
        return low;
    LLVMValueRef bit = ir_integer(type, count / 2 * piece_bytes(widener->unit) / WORD_BYTES);
    return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, LLVMBuildAnd(builder, indices, bit, ""), ""),
                           low, pick_words(widener, table, indices, first + count / 2, count / 2), "");
}

void table_read(struct widener *widener, const struct look_up *look_up, LLVMTypeRef element,
                LLVMValueRef *columns)
{
    LLVMBuilderRef builder = widener->builder;
    unsigned size = look_up->bundle->element_size;
    struct table table = {.pieces = look_up->plan.pieces};
    for (unsigned i = 0; i < table.pieces * registers_per_piece(widener->unit); i++)
        table.registers[i] = load_register(widener, look_up, (uint64_t)i * widener->lanes * WORD_BYTES);

    LLVMTypeRef type = LLVMTypeOf(look_up->distances);
    LLVMTypeRef bits = wide_type(widener, LLVMIntTypeInContext(widener->unit->context, 8 * size));
    for (unsigned column = 0; column < look_up->bundle->length; column++) {
        LLVMValueRef indices = LLVMBuildAdd(builder, look_up->distances, ir_integer(type, column), "");
        LLVMValueRef word_indices = LLVMBuildUDiv(builder, indices, ir_integer(type, WORD_BYTES / size), "");
        LLVMValueRef shifts =
            LLVMBuildAnd(builder, LLVMBuildMul(builder, indices, ir_integer(type, 8 * (uint64_t)size), ""),
                         ir_integer(type, 31), "");
        LLVMValueRef words = pick_words(widener, &table, word_indices, 0, MAX_PERMUTES);
        columns[column] = LLVMBuildBitCast(
            builder, LLVMBuildTrunc(builder, LLVMBuildLShr(builder, words, shifts, ""), bits, ""),
            wide_type(widener, element), "");
    }
}
