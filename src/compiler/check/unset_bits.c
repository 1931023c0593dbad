/* Which bits of a computed value are unset, by a rule for each operation. */
#include "compiler/check/report.h"
#include "compiler/check/unset_values.h"

static LLVMValueRef build_either(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    return is_zero(a) ? b : is_zero(b) ? a : LLVMBuildOr(unit->builder, a, b, "");
}

/* Adds that all of the result is unset where `operand` is. */
static LLVMValueRef add_dependence(struct unset_check *check, LLVMValueRef instruction, LLVMValueRef bits,
                                   LLVMValueRef operand)
{
    LLVMValueRef cause = operand ? unset_cause_of(check, operand) : NULL;
    check_position(check->unit, instruction);
    if (!cause || is_zero(cause) || is_aggregate(LLVMTypeOf(bits)))
        return bits;
    return build_either(check->unit, bits, unset_spread(check->unit, cause, LLVMTypeOf(instruction)));
}

static bool tests_sign(LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMValueRef bound = LLVMGetOperand(comparison, 1);
    if (predicate == LLVMIntSLT || predicate == LLVMIntSGE)
        return is_zero(bound);
    return (predicate == LLVMIntSGT || predicate == LLVMIntSLE) &&
           bound == LLVMConstAllOnes(LLVMTypeOf(bound));
}

static bool compares_bits(LLVMValueRef instruction)
{
    if (!LLVMIsAICmpInst(instruction) ||
        !ir_is_integer(ir_element_type(LLVMTypeOf(LLVMGetOperand(instruction, 0)))))
        return false;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    return predicate == LLVMIntEQ || predicate == LLVMIntNE || tests_sign(instruction);
}

/* A carry goes only upwards. */
static LLVMValueRef build_carries(LLVMBuilderRef builder, LLVMValueRef bits)
{
    return LLVMBuildOr(builder, bits, LLVMBuildNeg(builder, bits, ""), "");
}

static LLVMValueRef bits_of_pair(struct unset_check *check, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = check->unit->builder;
    LLVMValueRef x = LLVMGetOperand(instruction, 0), y = LLVMGetOperand(instruction, 1);
    LLVMValueRef a = unset_bits_of(check, x), b = unset_bits_of(check, y);
    check_position(check->unit, instruction);
    LLVMValueRef either = build_either(check->unit, a, b);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMOr: /* a set 1 decides it, as a set 0 decides an `and` */
        x = LLVMBuildNot(builder, x, "");
        y = LLVMBuildNot(builder, y, "");
        __attribute__((fallthrough));
    case LLVMAnd:
        return LLVMBuildAnd(builder, LLVMBuildAnd(builder, either, build_either(check->unit, x, a), ""),
                            build_either(check->unit, y, b), "");
    case LLVMXor:
        return either;
    case LLVMICmp: /* a set bit that differs decides it */
        if (tests_sign(instruction))
            return LLVMBuildICmp(builder, LLVMIntSLT, a, LLVMConstNull(LLVMTypeOf(a)), "");
        x = LLVMBuildAnd(builder, LLVMBuildXor(builder, x, y, ""), LLVMBuildNot(builder, either, ""), "");
        return LLVMBuildAnd(builder, LLVMBuildIsNotNull(builder, either, ""), LLVMBuildIsNull(builder, x, ""),
                            "");
    default:
        return build_carries(builder, either);
    }
}

static LLVMValueRef build_lowest_one(LLVMBuilderRef builder, LLVMValueRef value)
{
    return LLVMBuildAnd(builder, value, LLVMBuildNeg(builder, value, ""), "");
}

static LLVMValueRef build_is_power_of_two(LLVMBuilderRef builder, LLVMValueRef value)
{
    return LLVMBuildICmp(builder, LLVMIntEQ, build_lowest_one(builder, value), value, "");
}

/* The low zeros of each factor shift the other, and a power of two does no more than that. */
static LLVMValueRef bits_of_product(struct unset_check *check, LLVMValueRef product)
{
    LLVMBuilderRef builder = check->unit->builder;
    LLVMValueRef bits[] = {unset_bits_of(check, LLVMGetOperand(product, 0)),
                           unset_bits_of(check, LLVMGetOperand(product, 1))};
    check_position(check->unit, product);
    LLVMValueRef result = LLVMConstNull(LLVMTypeOf(product));
    for (unsigned i = 0; i < 2; i++) {
        if (is_zero(bits[i]))
            continue;
        LLVMValueRef factor = build_either(check->unit, LLVMGetOperand(product, 1 - i), bits[1 - i]);
        LLVMValueRef shifted = LLVMBuildMul(builder, bits[i], build_lowest_one(builder, factor), "");
        result = build_either(check->unit, result,
                              LLVMBuildSelect(builder, build_is_power_of_two(builder, factor), shifted,
                                              build_carries(builder, shifted), ""));
    }
    return result;
}

static bool divides_by_constant(LLVMValueRef value)
{
    return ir_is_division(value) && LLVMIsAConstant(LLVMGetOperand(value, 1));
}

/* By a power of two it is a shift or a mask, unless a sign may be negative. */
static LLVMValueRef bits_of_division(struct unset_check *check, LLVMValueRef division)
{
    LLVMBuilderRef builder = check->unit->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    LLVMValueRef bits = unset_bits_of(check, dividend);
    LLVMTypeRef type = LLVMTypeOf(bits);
    check_position(check->unit, division);
    LLVMValueRef is_exact = build_is_power_of_two(builder, divisor);
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        LLVMValueRef signs = LLVMBuildOr(builder, LLVMBuildOr(builder, dividend, bits, ""), divisor, "");
        is_exact = LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntSGE, signs, LLVMConstNull(type), ""),
                                is_exact, "");
    }
    LLVMValueRef exact = LLVMBuildBinOp(
        builder, opcode == LLVMUDiv || opcode == LLVMSDiv ? LLVMUDiv : LLVMURem, bits, divisor, "");
    return LLVMBuildSelect(builder, is_exact, exact,
                           LLVMBuildSExt(builder, LLVMBuildIsNotNull(builder, bits, ""), type, ""), "");
}

/* x ^ ((x ^ y) & mask), which takes each bit from one of x and y. */
struct blend {
    LLVMValueRef x, y, mask;
};

static bool is_blend(LLVMValueRef value, struct blend *blend)
{
    for (unsigned order = 0; LLVMGetInstructionOpcode(value) == LLVMXor && order < 8; order++) {
        LLVMValueRef x = LLVMGetOperand(value, order & 1), masked = LLVMGetOperand(value, !(order & 1));
        if (LLVMGetInstructionOpcode(masked) != LLVMAnd)
            continue;
        LLVMValueRef both = LLVMGetOperand(masked, order >> 1 & 1);
        if (LLVMGetInstructionOpcode(both) == LLVMXor && LLVMGetOperand(both, order >> 2) == x) {
            *blend =
                (struct blend){x, LLVMGetOperand(both, !(order >> 2)), LLVMGetOperand(masked, !(order & 2))};
            return true;
        }
    }
    return false;
}

static LLVMValueRef bits_of_blend(struct unset_check *check, LLVMValueRef value, struct blend blend)
{
    LLVMBuilderRef builder = check->unit->builder;
    LLVMValueRef x = unset_bits_of(check, blend.x), y = unset_bits_of(check, blend.y);
    LLVMValueRef mask = unset_bits_of(check, blend.mask);
    check_position(check->unit, value);
    LLVMValueRef changed = LLVMBuildAnd(builder, LLVMBuildXor(builder, x, y, ""), blend.mask, "");
    return build_either(check->unit, LLVMBuildXor(builder, x, changed, ""), mask);
}

static bool permutes_bits(LLVMValueRef call)
{
    return ir_calls_prefix(call, "llvm.fsh") || ir_calls_prefix(call, "llvm.bswap.") ||
           ir_calls_prefix(call, "llvm.bitreverse.");
}

static LLVMValueRef bits_of_call(struct unset_check *check, LLVMValueRef call)
{
    unsigned count = operand_count(call);
    LLVMValueRef arguments[count], distance = count == 3 ? LLVMGetOperand(call, 2) : NULL;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = i == 2 ? distance : unset_bits_of(check, LLVMGetOperand(call, i));
    check_position(check->unit, call);
    LLVMValueRef bits = LLVMBuildCall2(check->unit->builder, LLVMGetCalledFunctionType(call),
                                       LLVMGetCalledValue(call), arguments, count, "");
    for (unsigned i = 0; i < count; i++) {
        LLVMAttributeRef extension = LLVMGetCallSiteEnumAttribute(call, i + 1, ir_attribute_kind("zeroext"));
        if (extension)
            LLVMAddCallSiteAttribute(bits, i + 1, extension);
    }
    LLVMSetInstructionCallConv(bits, LLVMGetInstructionCallConv(call));
    return add_dependence(check, call, bits, distance);
}

static LLVMValueRef bits_of_member(struct unset_check *check, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = check->unit->builder;
    unsigned depth = LLVMGetNumIndices(instruction);
    const unsigned *path = LLVMGetIndices(instruction);
    LLVMValueRef levels[depth + 1];
    levels[0] = unset_bits_of(check, LLVMGetOperand(instruction, 0));
    LLVMValueRef bits =
        LLVMIsAInsertValueInst(instruction) ? unset_bits_of(check, LLVMGetOperand(instruction, 1)) : NULL;
    check_position(check->unit, instruction);
    for (unsigned i = 0; i < depth; i++)
        levels[i + 1] = LLVMBuildExtractValue(builder, levels[i], path[i], "");
    for (unsigned i = depth; bits && i-- > 0;)
        bits = LLVMBuildInsertValue(builder, levels[i], bits, path[i], "");
    return bits ?: levels[depth];
}

static LLVMValueRef build_bits(struct unset_check *check, LLVMValueRef value)
{
    struct unit *unit = check->unit;
    LLVMTypeRef type = unset_bits_type(unit, LLVMTypeOf(value));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef first;
    struct blend blend;
    if (is_blend(value, &blend))
        return bits_of_blend(check, value, blend);
    switch (opcode) {
    case LLVMPHI:
        return open_phi(check, value, type, unset_bits_of);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMAdd:
    case LLVMSub:
        return bits_of_pair(check, value);
    case LLVMMul:
        return bits_of_product(check, value);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        first = unset_bits_of(check, LLVMGetOperand(value, 0));
        check_position(unit, value);
        first = LLVMBuildBinOp(unit->builder, opcode, first, LLVMGetOperand(value, 1), "");
        return add_dependence(check, value, first, LLVMGetOperand(value, 1));
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMBitCast:
        first = unset_bits_of(check, LLVMGetOperand(value, 0));
        check_position(unit, value);
        return LLVMBuildCast(unit->builder, opcode, first, type, "");
    case LLVMExtractValue:
    case LLVMInsertValue:
        return bits_of_member(check, value);
    default:
        break;
    }
    if (only_moves(value))
        return add_dependence(check, value, move_shadows(check, value, unset_bits_of), chooser_of(value));
    if (divides_by_constant(value))
        return bits_of_division(check, value);
    if (compares_bits(value))
        return bits_of_pair(check, value);
    if (permutes_bits(value) || ir_calls(value, CALL_BALLOT))
        return bits_of_call(check, value);
    first = unset_cause_of(check, value);
    check_position(unit, value);
    return unset_spread(unit, first, LLVMTypeOf(value));
}

bool may_drop_bits(LLVMValueRef value)
{
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMTrunc:
    case LLVMExtractValue:
        return true;
    case LLVMMul:
        return LLVMIsAConstant(LLVMGetOperand(value, 0)) || LLVMIsAConstant(LLVMGetOperand(value, 1));
    case LLVMBitCast:
        return ir_element_count(LLVMTypeOf(value)) != ir_element_count(LLVMTypeOf(LLVMGetOperand(value, 0)));
    default:
        return divides_by_constant(value) || compares_bits(value) || permutes_bits(value) ||
               is_blend(value, &(struct blend){0});
    }
}

LLVMValueRef unset_bits_of(struct unset_check *check, LLVMValueRef value)
{
    return map_get(&check->suspects, value) ? find_shadow(check, &check->bits, value, build_bits)
                                            : LLVMConstNull(unset_bits_type(check->unit, LLVMTypeOf(value)));
}
