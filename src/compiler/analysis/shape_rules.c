/* How each operation turns its operands' shapes into its own. One that is no sum or multiple is affine where
 * the known low bits prove it, and else guessed to be where it usually is. */
#include "compiler/analysis/shape_rules.h"
#include "compiler/analysis/addresses.h"
#include "compiler/bridge/analysis.h"
#include "compiler/unit/kept.h"
#include "compiler/unit/plan.h"
#include <sys/param.h>

enum { SCRAMBLING_DEPTH = 6 };

static bool can_be_affine(LLVMTypeRef type)
{
    return ir_is_pointer(type) || (ir_is_integer(type) && bit_width(type) > 1 && bit_width(type) <= 64);
}

struct shape shape_with_bits(const struct shapes *shapes, LLVMValueRef value)
{
    struct shape shape = *shape_of(shapes, value);
    uint64_t bits;
    if (shape.kind != SHAPE_UNIFORM || !ir_is_integer(LLVMTypeOf(value)) || !can_be_affine(LLVMTypeOf(value)))
        return shape;
    unsigned known = bridge_known_low_bits(value, &bits);
    if (known > shape.known_bits) {
        shape.known_bits = known;
        shape.low_bits = bits & low_mask(known);
    }
    return shape;
}

static struct shape derive_bitwise(const struct shapes *shapes, LLVMOpcode opcode, struct shape a,
                                   struct shape b, LLVMTypeRef type)
{
    if (a.offsets && b.offsets)
        return VARYING_SHAPE;
    if (b.offsets)
        return derive_bitwise(shapes, opcode, b, a, type);
    uint64_t values[MAX_TILE_ITEMS] = {0};
    bool is_constant = b.known_bits >= bit_width(type);
    bool keeps_low_only = opcode == LLVMAnd && is_constant && b.low_bits <= low_mask(a.known_bits);
    bool is_exact = shape_split_low_bits(shapes, &a, bit_width(type), values) || keeps_low_only;
    uint64_t differing = 0;
    for (unsigned i = item_count(shapes); i-- > 0;)
        differing |= values[i] ^ values[0];
    if (is_exact && differing <= low_mask(b.known_bits)) {
        for (unsigned i = 0; i < item_count(shapes); i++)
            values[i] = opcode == LLVMAnd  ? values[i] & b.low_bits
                        : opcode == LLVMOr ? values[i] | b.low_bits
                                           : values[i] ^ b.low_bits;
        unsigned known = keeps_low_only ? 64 : MIN(a.known_bits, b.known_bits);
        return shape_from_values(shapes, MAX(a.kind, b.kind), values, known, type);
    }
    /* An unknown operand is likely to be a mask of many low bits, or a high bit to flip. */
    uint64_t touched = opcode == LLVMAnd ? ~b.low_bits : b.low_bits;
    uint64_t reach = low_mask(64 - __builtin_clzll(shape_span(shapes, &a) | 1));
    if (!is_constant || !(touched & reach))
        return shape_guess(a.offsets);
    return opcode == LLVMAnd && !(b.low_bits & reach) ? shape_guess(NULL) : VARYING_SHAPE;
}

static struct shape derive_division(const struct shapes *shapes, bool is_remainder, struct shape a,
                                    uint64_t divisor, LLVMTypeRef type)
{
    uint64_t values[MAX_TILE_ITEMS] = {0};
    bool divides_offsets = divisor > 0;
    for (unsigned i = 0; divides_offsets && i < item_count(shapes); i++) {
        divides_offsets = shape_offset(&a, i) % (int64_t)divisor == 0;
        values[i] = is_remainder ? 0 : shape_offset(&a, i) / (int64_t)divisor;
    }
    if (divides_offsets)
        return shape_guess(shape_from_values(shapes, SHAPE_GUESSED, values, 0, type).offsets);
    if (divisor && divisor <= shape_span(shapes, &a))
        return VARYING_SHAPE;
    return shape_guess(is_remainder ? a.offsets : NULL);
}

static struct shape derive_right_shift(const struct shapes *shapes, bool is_signed, struct shape a,
                                       unsigned amount, LLVMTypeRef type)
{
    uint64_t values[MAX_TILE_ITEMS] = {0};
    unsigned width = bit_width(type);
    if (!shape_split_low_bits(shapes, &a, width, values))
        return derive_division(shapes, false, a, (uint64_t)1 << MIN(amount, 62), type);
    bool is_constant = a.known_bits >= width;
    for (unsigned i = 0; i < item_count(shapes); i++)
        values[i] = is_signed ? (uint64_t)(sign_extend(values[i], width) >> amount) : values[i] >> amount;
    return shape_from_values(shapes, a.kind, values,
                             is_constant ? 64 : a.known_bits - MIN(amount, a.known_bits), type);
}

static struct shape derive_extension(const struct shapes *shapes, bool is_signed, struct shape a,
                                     unsigned from, LLVMTypeRef type)
{
    uint64_t values[MAX_TILE_ITEMS] = {0};
    if (!shape_split_low_bits(shapes, &a, from, values))
        return shape_guess(a.offsets);
    for (unsigned i = 0; is_signed && i < item_count(shapes); i++)
        values[i] = sign_extend(values[i], from);
    return shape_from_values(shapes, a.kind, values, a.known_bits >= from ? 64 : a.known_bits, type);
}

/* No index that may wrap is narrower than a pointer: see addresses.h. */
static struct shape derive_element_pointer(const struct shapes *shapes, LLVMValueRef instruction)
{
    unsigned count = LLVMGetNumOperands(instruction);
    LLVMValueRef indices[count];
    int64_t scales[count];
    bridge_split_offset(instruction, indices, scales, &count);
    struct shape shape = *shape_of(shapes, LLVMGetOperand(instruction, 0));
    shape.is_tested = false; /* the operand's test covers this */
    for (unsigned i = 0; i < count; i++) {
        const struct shape *index = shape_of(shapes, indices[i]);
        if (bit_width(LLVMTypeOf(indices[i])) < 64 && shape_span(shapes, index) * scales[i] > ADDRESS_SLACK)
            return VARYING_SHAPE;
        shape = shape_add_scaled(shapes, shape, scales[i], *index, LLVMTypeOf(instruction));
    }
    return shape;
}

/* Neighbours nearly always fall on the same side of a bound. */
static bool compares_ids(const struct shapes *shapes, LLVMValueRef condition)
{
    return LLVMIsAICmpInst(condition) && shape_has_base(shape_of(shapes, LLVMGetOperand(condition, 0))) &&
           shape_has_base(shape_of(shapes, LLVMGetOperand(condition, 1))) &&
           !shape_is_constant(shape_of(shapes, LLVMGetOperand(condition, 0)),
                              LLVMTypeOf(LLVMGetOperand(condition, 0)));
}

static struct shape derive_select(const struct shapes *shapes, LLVMValueRef instruction)
{
    struct shape a = shape_with_bits(shapes, LLVMGetOperand(instruction, 1));
    struct shape b = shape_with_bits(shapes, LLVMGetOperand(instruction, 2));
    if (is_uniform(shapes, LLVMGetOperand(instruction, 0)) && shape_same_offsets(shapes, &a, &b))
        return shape_merge(shapes, a, b);
    if (compares_ids(shapes, LLVMGetOperand(instruction, 0)) && shape_has_base(&a) &&
        shape_same_offsets(shapes, &a, &b) && shape_has_base(&b))
        return shape_guess(a.offsets);
    return shape_blend(shapes, a, b);
}

static bool is_minimum_or_maximum(LLVMValueRef call)
{
    return ir_calls_prefix(call, "llvm.smin.") || ir_calls_prefix(call, "llvm.smax.") ||
           ir_calls_prefix(call, "llvm.umin.") || ir_calls_prefix(call, "llvm.umax.");
}

LLVMValueRef shape_clamped_operand(const struct shapes *shapes, LLVMValueRef instruction)
{
    unsigned first = LLVMIsASelectInst(instruction) ? 1 : 0;
    for (unsigned i = 0; (first || is_minimum_or_maximum(instruction)) && i < 2; i++)
        if (shape_of(shapes, LLVMGetOperand(instruction, first + i))->offsets &&
            is_uniform(shapes, LLVMGetOperand(instruction, first + 1 - i)))
            return LLVMGetOperand(instruction, first + i);
    return NULL;
}

static struct shape derive_binary(const struct shapes *shapes, LLVMValueRef instruction, struct shape a)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    struct shape b = shape_with_bits(shapes, LLVMGetOperand(instruction, 1));
    bool b_is_constant = b.kind == SHAPE_UNIFORM && b.known_bits >= bit_width(type);
    bool is_shift = b_is_constant && b.low_bits < bit_width(type);
    if (!shape_has_base(&b))
        return VARYING_SHAPE;
    switch (opcode) {
    case LLVMAdd:
        return shape_add_scaled(shapes, a, 1, b, type);
    case LLVMSub:
        return shape_add_scaled(shapes, a, UINT64_MAX, b, type);
    case LLVMMul:
        if (!a.offsets && !b.offsets)
            return (struct shape){.kind = SHAPE_GUESSED};
        return b_is_constant ? shape_scaled(shapes, b.low_bits, a, type) : VARYING_SHAPE;
    case LLVMShl:
        return is_shift ? shape_scaled(shapes, (uint64_t)1 << b.low_bits, a, type) : VARYING_SHAPE;
    case LLVMLShr:
    case LLVMAShr:
        if (is_shift)
            return derive_right_shift(shapes, opcode == LLVMAShr, a, b.low_bits, type);
        return b.offsets ? VARYING_SHAPE : shape_guess(NULL);
    case LLVMOr:
        return LLVMGetIsDisjoint(instruction) ? shape_add_scaled(shapes, a, 1, b, type)
                                              : derive_bitwise(shapes, opcode, a, b, type);
    case LLVMXor:
        if (b_is_constant && b.low_bits == low_mask(bit_width(type)))
            return shape_add_scaled(shapes, b, UINT64_MAX, a, type);
        return derive_bitwise(shapes, opcode, a, b, type);
    case LLVMAnd:
        return derive_bitwise(shapes, opcode, a, b, type);
    default:
        if (b.offsets)
            return VARYING_SHAPE;
        return derive_division(shapes, opcode == LLVMURem || opcode == LLVMSRem, a,
                               b_is_constant && b.low_bits <= INT32_MAX ? b.low_bits : 0, type);
    }
}

static bool is_multiple_of_item_count(LLVMValueRef value)
{
    if (LLVMIsABinaryOperator(value) && LLVMGetInstructionOpcode(value) == LLVMMul)
        return ir_calls(LLVMGetOperand(value, 0), CALL_ITEM_COUNT) ||
               ir_calls(LLVMGetOperand(value, 1), CALL_ITEM_COUNT);
    return ir_calls(value, CALL_ITEM_COUNT);
}

/* Whether two values are mixed on the way to this one, as in a hash or a cipher. */
static bool is_scrambled(LLVMValueRef value, unsigned depth)
{
    if (!depth || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value)))
        return false;
    bool has_two = LLVMIsABinaryOperator(value) && !LLVMIsAConstant(LLVMGetOperand(value, 1));
    return (has_two && LLVMGetInstructionOpcode(value) == LLVMXor) ||
           is_scrambled(LLVMGetOperand(value, 0), depth - 1) ||
           (has_two && is_scrambled(LLVMGetOperand(value, 1), depth - 1));
}

/* An index into an interleaved private array is often alike for all, though it comes from memory: a length,
 * say. The test costs little beside the gather that it saves. */
static bool scales_private_index(const struct shapes *shapes, LLVMValueRef instruction)
{
    return shapes->unit->request->tuned && LLVMGetInstructionOpcode(instruction) == LLVMMul &&
           is_multiple_of_item_count(LLVMGetOperand(instruction, 1)) &&
           !is_scrambled(LLVMGetOperand(instruction, 0), SCRAMBLING_DEPTH);
}

/* For an integer or a pointer with some operand that is not uniform. */
static struct shape derive_arithmetic(const struct shapes *shapes, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    if (opcode == LLVMSelect)
        return derive_select(shapes, instruction);
    if ((opcode == LLVMZExt || opcode == LLVMSExt) && compares_ids(shapes, first))
        return shape_guess(NULL);
    struct shape a = shape_with_bits(shapes, first);
    if (!shape_has_base(&a) && scales_private_index(shapes, instruction))
        return shape_guess(NULL);
    if (!shape_has_base(&a) || !can_be_affine(LLVMTypeOf(first)))
        return VARYING_SHAPE;
    if (LLVMIsABinaryOperator(instruction))
        return derive_binary(shapes, instruction, a);
    if (is_minimum_or_maximum(instruction)) {
        struct shape b = *shape_of(shapes, LLVMGetOperand(instruction, 1));
        return shape_has_base(&b) && !a.offsets && !b.offsets ? shape_guess(NULL) : shape_blend(shapes, a, b);
    }
    switch (opcode) {
    case LLVMGetElementPtr:
        return derive_element_pointer(shapes, instruction);
    case LLVMZExt:
    case LLVMSExt:
        return derive_extension(shapes, opcode == LLVMSExt, a, bit_width(LLVMTypeOf(first)),
                                LLVMTypeOf(instruction));
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
        return shape_scaled(shapes, 1, a, LLVMTypeOf(instruction));
    default:
        return VARYING_SHAPE;
    }
}

static bool compare(LLVMIntPredicate predicate, uint64_t a, uint64_t b, unsigned width)
{
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return a == b;
    uint64_t sign = predicate >= LLVMIntSGT ? (uint64_t)1 << (width - 1) : 0;
    bool is_strict_below = predicate == LLVMIntULT || predicate == LLVMIntSLT || predicate == LLVMIntUGE ||
                           predicate == LLVMIntSGE;
    return is_strict_below ? (a ^ sign) < (b ^ sign) : (a ^ sign) <= (b ^ sign);
}

/* Sides that differ between items in the same way are equal for all or none.
 * If the items of each side differ only in low bits that are known, the high bits decide for all alike,
 * or else the low bits do, which can be tried here. */
static struct shape derive_comparison(const struct shapes *shapes, LLVMValueRef comparison)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(comparison, 0));
    struct shape sides[2];
    uint64_t low[2][MAX_TILE_ITEMS] = {0};
    for (unsigned i = 0; i < 2; i++)
        sides[i] = shape_with_bits(shapes, LLVMGetOperand(comparison, i));
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    if (is_equality && MAX(sides[0].kind, sides[1].kind) == SHAPE_AFFINE &&
        shape_same_offsets(shapes, &sides[0], &sides[1]))
        return UNIFORM_SHAPE;
    unsigned known = MIN(sides[0].known_bits, sides[1].known_bits);
    for (unsigned i = 0; i < 2; i++) {
        sides[i].known_bits = known;
        sides[i].low_bits &= low_mask(known);
        if (!ir_is_integer(type) || sides[i].kind > SHAPE_AFFINE ||
            !shape_split_low_bits(shapes, &sides[i], bit_width(type), low[i]))
            return VARYING_SHAPE;
    }
    for (unsigned i = 1; i < item_count(shapes); i++)
        if (compare(predicate, low[0][i], low[1][i], bit_width(type)) !=
            compare(predicate, low[0][0], low[1][0], bit_width(type)))
            return VARYING_SHAPE;
    return UNIFORM_SHAPE;
}

static struct shape derive_position(const struct shapes *shapes, LLVMValueRef call)
{
    const struct tile *tile = shapes->tile;
    uint64_t values[MAX_TILE_ITEMS] = {0};
    bool is_item = ir_calls(call, CALL_ITEM);
    unsigned dimension = is_item ? 0 : LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
    for (unsigned i = 0; i < item_count(shapes); i++)
        values[i] = is_item                     ? i
                    : dimension == tile->across ? i % tile->columns
                    : dimension == tile->down   ? i / tile->columns
                                                : 0;
    unsigned known = is_item || tile->covers[dimension] ? 64 : __builtin_ctz(tile_extent(tile, dimension));
    return shape_from_values(shapes, SHAPE_AFFINE, values, known, LLVMTypeOf(call));
}

/* Whether running the instruction once does for all items that give it the same operands. A tile's items load
 * at one moment, but a group's do not. */
static bool runs_once(const struct shapes *shapes, LLVMValueRef instruction)
{
    if (kept_callee(instruction))
        return has_fact(kept_callee(instruction), FACT_ALIKE) &&
               (shapes->tile || !shapes->unit->plan->synchronization.hands_over);
    if (LLVMIsALoadInst(instruction))
        return shapes->tile ||
               !(bridge_has_side_effects(instruction) ||
                 (shapes->unit->plan->synchronization.hands_over && bridge_reads_memory(instruction)));
    return ir_calls_prefix(instruction, CALL_GIVE_TURN) || LLVMIsAStoreInst(instruction) ||
           LLVMIsAFenceInst(instruction) || ir_calls_prefix(instruction, "llvm.memset.") ||
           !bridge_has_side_effects(instruction);
}

struct shape shape_derive(const struct shapes *shapes, LLVMValueRef instruction)
{
    if (ir_calls(instruction, CALL_POSITION) || ir_calls(instruction, CALL_ITEM))
        return shapes->tile ? derive_position(shapes, instruction) : VARYING_SHAPE;
    if (shapes->tile && ir_calls(instruction, CALL_ALL_INSIDE))
        return UNIFORM_SHAPE;
    if (!runs_once(shapes, instruction) || ir_calls_prefix(instruction, CALL_TRANSPOSE))
        return VARYING_SHAPE;
    bool all_uniform = true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        all_uniform &= is_uniform(shapes, LLVMGetOperand(instruction, i));
    if (all_uniform)
        return UNIFORM_SHAPE;
    if (kept_callee(instruction))
        return VARYING_SHAPE;
    if (shapes->tile && LLVMIsAICmpInst(instruction))
        return derive_comparison(shapes, instruction);
    return shapes->tile && can_be_affine(LLVMTypeOf(instruction)) ? derive_arithmetic(shapes, instruction)
                                                                  : VARYING_SHAPE;
}
