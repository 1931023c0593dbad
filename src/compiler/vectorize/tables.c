/* The whole table is loaded, as far as the index could reach. That may be past its end, so it must be a
 * constant of known size or lie in memory that the driver pads. */
#include "compiler/vectorize/tables.h"
#include "compiler/bridge/analysis.h"
#include "compiler/vectorize/lanes.h"
#include <sys/param.h>

enum { WORD_BYTES = 4, MAX_PERMUTES_AVX512 = 8, MAX_PERMUTES_AVX2 = 4 };
_Static_assert(MAX_PERMUTES_AVX512 * 2 * 64 <= READABLE_PADDING, "a table is read in full");

static bool has_two_source_permute(const struct unit *unit)
{
    return unit->request->target.isa == ISA_AVX512;
}

static uint64_t piece_bytes(const struct unit *unit)
{
    return (uint64_t)isa_register_bytes(unit->request->target.isa) * (has_two_source_permute(unit) ? 2 : 1);
}

static bool is_padded(const struct unit *unit, LLVMValueRef object)
{
    return ir_calls(object, "__weft_local_memory") ||
           (ir_calls_prefix(object, "__weft_buffer") && unit->buffers_are_padded);
}

bool bundle_is_padded(const struct shapes *shapes, const struct bundle *bundle)
{
    LLVMValueRef object;
    return bridge_underlying_objects(bundle->pointer, &object, 1) == 1 && is_padded(shapes->unit, object);
}

/* How many bytes may be read from the start of the table. */
static uint64_t readable_bytes(const struct unit *unit, LLVMValueRef root, int64_t offset)
{
    if (!LLVMIsAGlobalVariable(root))
        return is_padded(unit, root) ? UINT64_MAX : 0;
    uint64_t size = LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(root));
    return size - MIN(size, (uint64_t)offset);
}

/* The bytes that the index may reach, or 0 if the bundle is no look-up. */
static uint64_t table_bytes(const struct shapes *shapes, const struct bundle *bundle)
{
    const struct unit *unit = shapes->unit;
    LLVMValueRef pointer = bundle->pointer;
    bool is_one_load =
        bundle->length == 1 && LLVMIsALoadInst(bundle->anchor) && !LLVMGetVolatile(bundle->anchor);
    if (!is_one_load || bundle->offset < 0 || bundle->element_size > WORD_BYTES ||
        !LLVMIsAGetElementPtrInst(pointer) || LLVMGetNumOperands(pointer) != 2)
        return 0;
    LLVMValueRef index = LLVMGetOperand(pointer, 1);
    if (LLVMTypeOf(index) != LLVMInt32TypeInContext(unit->context) ||
        LLVMABISizeOfType(unit->layout, LLVMGetGEPSourceElementType(pointer)) != bundle->element_size)
        return 0;
    uint64_t reach = (bridge_largest_value(index) + 1) * bundle->element_size;
    return MIN(reach, readable_bytes(unit, LLVMGetOperand(pointer, 0), bundle->offset));
}

unsigned table_permute_count(const struct shapes *shapes, const struct bundle *bundle)
{
    const struct unit *unit = shapes->unit;
    enum isa isa = unit->request->target.isa;
    if (!unit->request->tuned || (isa != ISA_AVX512 && isa != ISA_AVX2) ||
        shapes->tile->lanes * WORD_BYTES != isa_register_bytes(isa))
        return 0;
    uint64_t count = howmany(table_bytes(shapes, bundle), piece_bytes(unit));
    return count <= (isa == ISA_AVX512 ? MAX_PERMUTES_AVX512 : MAX_PERMUTES_AVX2) ? count : 0;
}

struct table {
    LLVMValueRef registers[2 * MAX_PERMUTES_AVX512];
    unsigned pieces;
};

static LLVMValueRef load_register(struct widener *widener, const struct bundle *bundle, uint64_t start)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMContextRef context = widener->unit->context;
    LLVMValueRef root = LLVMGetOperand(bundle->pointer, 0);
    LLVMTypeRef type = wide_type(widener, LLVMInt32TypeInContext(context));
    uint64_t readable = readable_bytes(widener->unit, root, bundle->offset);
    unsigned size = widener->lanes * WORD_BYTES;
    if (start >= readable)
        return LLVMConstNull(type);
    LLVMValueRef pointer =
        ir_build_offset(builder, wide_base(widener, root),
                        ir_integer(LLVMInt64TypeInContext(context), bundle->offset + start));
    LLVMValueRef bytes = LLVMBuildLoad2(
        builder,
        readable - start >= size ? type : LLVMVectorType(LLVMInt8TypeInContext(context), readable - start),
        pointer, "");
    access_like(bundle->anchor, bytes);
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
    if (count == 1 && has_two_source_permute(widener->unit))
        return ir_build_intrinsic(builder, "llvm.x86.avx512.vpermi2var.d.512", type,
                                  (LLVMValueRef[]){table->registers[2 * (size_t)first], indices,
                                                   table->registers[2 * (size_t)first + 1]},
                                  3);
    if (count == 1)
        return ir_build_intrinsic(builder, "llvm.x86.avx2.permd", type,
                                  (LLVMValueRef[]){table->registers[first], indices}, 2);
    LLVMValueRef low = pick_words(widener, table, indices, first, count / 2);
    if (first + count / 2 >= table->pieces)
        return low;
    LLVMValueRef bit = ir_integer(type, count / 2 * piece_bytes(widener->unit) / WORD_BYTES);
    return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, LLVMBuildAnd(builder, indices, bit, ""), ""),
                           low, pick_words(widener, table, indices, first + count / 2, count / 2), "");
}

struct vectors table_look_up(struct widener *widener, const struct bundle *bundle, LLVMTypeRef element)
{
    LLVMBuilderRef builder = widener->builder;
    struct table table = {.pieces = table_permute_count(widener->shapes, bundle)};
    uint64_t register_bytes = (uint64_t)widener->lanes * WORD_BYTES;
    for (unsigned i = 0; i < table.pieces * piece_bytes(widener->unit) / register_bytes; i++)
        table.registers[i] = load_register(widener, bundle, i * register_bytes);

    struct vectors vectors = wide_vectors(widener, LLVMGetOperand(bundle->pointer, 1));
    LLVMTypeRef type = LLVMTypeOf(vectors.at[0]);
    LLVMTypeRef bits =
        wide_type(widener, LLVMIntTypeInContext(widener->unit->context, 8 * bundle->element_size));
    for (unsigned v = 0; v < widener->vectors; v++) {
        LLVMValueRef indices = LLVMBuildFreeze(builder, vectors.at[v], "");
        LLVMValueRef word_indices =
            LLVMBuildUDiv(builder, indices, ir_integer(type, WORD_BYTES / bundle->element_size), "");
        LLVMValueRef shifts = LLVMBuildAnd(
            builder, LLVMBuildMul(builder, indices, ir_integer(type, 8 * (uint64_t)bundle->element_size), ""),
            ir_integer(type, 31), "");
        LLVMValueRef words = pick_words(widener, &table, word_indices, 0, MAX_PERMUTES_AVX512);
        vectors.at[v] = LLVMBuildBitCast(
            builder, LLVMBuildTrunc(builder, LLVMBuildLShr(builder, words, shifts, ""), bits, ""),
            wide_type(widener, element), "");
    }
    return vectors;
}
