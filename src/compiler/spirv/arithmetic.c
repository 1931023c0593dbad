/* Arithmetic, logic, bits and comparisons. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"
#include "compiler/support/emit.h"
#include <llvm-c/Target.h>

enum form { NOT_ARITHMETIC, ON_INTEGERS, ON_FLOATS, SHIFT, DIVISION, COMPARES_INTEGERS, COMPARES_FLOATS };

static const struct operation {
    enum form form;
    int code; /* LLVM's opcode or predicate */
} operations[] = {
    [SpvOpIAdd] = {ON_INTEGERS, LLVMAdd},
    [SpvOpISub] = {ON_INTEGERS, LLVMSub},
    [SpvOpIMul] = {ON_INTEGERS, LLVMMul},
    [SpvOpUDiv] = {DIVISION, LLVMUDiv},
    [SpvOpSDiv] = {DIVISION, LLVMSDiv},
    [SpvOpUMod] = {DIVISION, LLVMURem},
    [SpvOpSRem] = {DIVISION, LLVMSRem},
    [SpvOpBitwiseAnd] = {ON_INTEGERS, LLVMAnd},
    [SpvOpBitwiseOr] = {ON_INTEGERS, LLVMOr},
    [SpvOpBitwiseXor] = {ON_INTEGERS, LLVMXor},
    [SpvOpLogicalAnd] = {ON_INTEGERS, LLVMAnd},
    [SpvOpLogicalOr] = {ON_INTEGERS, LLVMOr},
    [SpvOpFAdd] = {ON_FLOATS, LLVMFAdd},
    [SpvOpFSub] = {ON_FLOATS, LLVMFSub},
    [SpvOpFMul] = {ON_FLOATS, LLVMFMul},
    [SpvOpFDiv] = {ON_FLOATS, LLVMFDiv},
    [SpvOpFRem] = {ON_FLOATS, LLVMFRem},
    [SpvOpShiftLeftLogical] = {SHIFT, LLVMShl},
    [SpvOpShiftRightLogical] = {SHIFT, LLVMLShr},
    [SpvOpShiftRightArithmetic] = {SHIFT, LLVMAShr},
    [SpvOpIEqual] = {COMPARES_INTEGERS, LLVMIntEQ},
    [SpvOpINotEqual] = {COMPARES_INTEGERS, LLVMIntNE},
    [SpvOpLogicalEqual] = {COMPARES_INTEGERS, LLVMIntEQ},
    [SpvOpLogicalNotEqual] = {COMPARES_INTEGERS, LLVMIntNE},
    [SpvOpPtrEqual] = {COMPARES_INTEGERS, LLVMIntEQ},
    [SpvOpPtrNotEqual] = {COMPARES_INTEGERS, LLVMIntNE},
    [SpvOpUGreaterThan] = {COMPARES_INTEGERS, LLVMIntUGT},
    [SpvOpSGreaterThan] = {COMPARES_INTEGERS, LLVMIntSGT},
    [SpvOpUGreaterThanEqual] = {COMPARES_INTEGERS, LLVMIntUGE},
    [SpvOpSGreaterThanEqual] = {COMPARES_INTEGERS, LLVMIntSGE},
    [SpvOpULessThan] = {COMPARES_INTEGERS, LLVMIntULT},
    [SpvOpSLessThan] = {COMPARES_INTEGERS, LLVMIntSLT},
    [SpvOpULessThanEqual] = {COMPARES_INTEGERS, LLVMIntULE},
    [SpvOpSLessThanEqual] = {COMPARES_INTEGERS, LLVMIntSLE},
    [SpvOpFOrdEqual] = {COMPARES_FLOATS, LLVMRealOEQ},
    [SpvOpFUnordEqual] = {COMPARES_FLOATS, LLVMRealUEQ},
    [SpvOpFOrdNotEqual] = {COMPARES_FLOATS, LLVMRealONE},
    [SpvOpFUnordNotEqual] = {COMPARES_FLOATS, LLVMRealUNE},
    [SpvOpFOrdLessThan] = {COMPARES_FLOATS, LLVMRealOLT},
    [SpvOpFUnordLessThan] = {COMPARES_FLOATS, LLVMRealULT},
    [SpvOpFOrdGreaterThan] = {COMPARES_FLOATS, LLVMRealOGT},
    [SpvOpFUnordGreaterThan] = {COMPARES_FLOATS, LLVMRealUGT},
    [SpvOpFOrdLessThanEqual] = {COMPARES_FLOATS, LLVMRealOLE},
    [SpvOpFUnordLessThanEqual] = {COMPARES_FLOATS, LLVMRealULE},
    [SpvOpFOrdGreaterThanEqual] = {COMPARES_FLOATS, LLVMRealOGE},
    [SpvOpFUnordGreaterThanEqual] = {COMPARES_FLOATS, LLVMRealUGE},
    [SpvOpLessOrGreater] = {COMPARES_FLOATS, LLVMRealONE},
    [SpvOpOrdered] = {COMPARES_FLOATS, LLVMRealORD},
    [SpvOpUnordered] = {COMPARES_FLOATS, LLVMRealUNO},
};

/* A constant operation is folded before any pass can give it a value. This second operand gives the same. */
static LLVMValueRef defined_operand(struct reader *reader, struct operation operation, LLVMValueRef left,
                                    LLVMValueRef right)
{
    LLVMBuilderRef builder = reader->builder;
    LLVMTypeRef type = LLVMTypeOf(right);
    unsigned width = LLVMGetIntTypeWidth(ir_element_type(type));
    if (operation.form == SHIFT)
        return LLVMBuildURem(builder, right, ir_integer(type, width), "");
    LLVMValueRef is_undefined = LLVMBuildIsNull(builder, right, "");
    if (operation.code == LLVMSDiv || operation.code == LLVMSRem) {
        LLVMValueRef is_least =
            LLVMBuildICmp(builder, LLVMIntEQ, left, ir_integer(type, UINT64_C(1) << (width - 1)), "");
        LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, right, LLVMConstAllOnes(type), "");
        is_undefined = LLVMBuildOr(builder, is_undefined, LLVMBuildAnd(builder, is_least, negates, ""), "");
    }
    return LLVMBuildSelect(builder, is_undefined, ir_integer(type, 1), right, "");
}

static LLVMValueRef apply(struct reader *reader, struct operation operation, LLVMValueRef left,
                          LLVMValueRef right)
{
    LLVMTypeRef type = LLVMTypeOf(left);
    LLVMTypeRef element = ir_element_type(type);
    if (operation.form == SHIFT && ir_is_integer(element))
        right = resize(reader, right, LLVMGetIntTypeWidth(element));
    bool on_floats = operation.form == ON_FLOATS || operation.form == COMPARES_FLOATS;
    bool fits = on_floats
                    ? is_float(element)
                    : ir_is_integer(element) || (operation.form == COMPARES_INTEGERS && ir_is_pointer(type));
    if (!fits || LLVMTypeOf(right) != type)
        reject(reader, "the operands' types do not fit");
    if (operation.form == COMPARES_INTEGERS)
        return LLVMBuildICmp(reader->builder, operation.code, left, right, "");
    if (operation.form == COMPARES_FLOATS)
        return LLVMBuildFCmp(reader->builder, operation.code, left, right, "");
    if (operation.form == SHIFT || operation.form == DIVISION) {
        left = unfolded(reader, left);
        right = reader->function ? right : defined_operand(reader, operation, left, right);
    }
    return with_fast_math(reader, LLVMBuildBinOp(reader->builder, operation.code, left, right, ""));
}

/* The remainder with the sign of the divisor. */
static LLVMValueRef signed_modulo(struct reader *reader)
{
    LLVMBuilderRef builder = reader->builder;
    LLVMValueRef divisor = llvm_at(reader, 1);
    LLVMValueRef rest = apply(reader, operations[SpvOpSRem], llvm_at(reader, 0), divisor);
    LLVMValueRef differs = LLVMBuildICmp(builder, LLVMIntSLT, LLVMBuildXor(builder, rest, divisor, ""),
                                         LLVMConstNull(LLVMTypeOf(rest)), "");
    return LLVMBuildSelect(builder, LLVMBuildAnd(builder, differs, is_nonzero(reader, rest), ""),
                           LLVMBuildAdd(builder, rest, divisor, ""), rest, "");
}

/* This and its callers use no call, so that they fold in OpSpecConstantOp. */
static LLVMValueRef sign_bits(struct reader *reader, LLVMValueRef real)
{
    LLVMTypeRef type = LLVMTypeOf(real);
    unsigned width = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(reader->module), ir_element_type(type));
    LLVMValueRef bits =
        LLVMBuildBitCast(reader->builder, real, shaped_like(integer_type(reader, width), type), "");
    return LLVMBuildICmp(reader->builder, LLVMIntSLT, bits, LLVMConstNull(LLVMTypeOf(bits)), "");
}

static LLVMValueRef float_modulo(struct reader *reader)
{
    LLVMBuilderRef builder = reader->builder;
    LLVMValueRef divisor = llvm_at(reader, 1);
    LLVMValueRef rest = apply(reader, operations[SpvOpFRem], llvm_at(reader, 0), divisor);
    LLVMValueRef differs = LLVMBuildXor(builder, sign_bits(reader, rest), sign_bits(reader, divisor), "");
    LLVMValueRef is_zero = LLVMBuildFCmp(builder, LLVMRealOEQ, rest, LLVMConstNull(LLVMTypeOf(rest)), "");
    LLVMValueRef other = LLVMBuildSelect(builder, is_zero, LLVMBuildFNeg(builder, rest, ""),
                                         LLVMBuildFAdd(builder, rest, divisor, ""), "");
    return LLVMBuildSelect(builder, differs, other, rest, "");
}

/* What would be a subnormal half becomes zero. */
static LLVMValueRef quantize(struct reader *reader)
{
    LLVMBuilderRef builder = reader->builder;
    LLVMValueRef value = llvm_at(reader, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    require(reader, ir_element_type(type) == LLVMFloatTypeInContext(reader->context));
    LLVMValueRef half =
        LLVMBuildFPTrunc(builder, value, shaped_like(LLVMHalfTypeInContext(reader->context), type), "");
    LLVMValueRef rounded = LLVMBuildFPExt(builder, half, type, "");
    LLVMValueRef size = LLVMBuildSelect(builder, sign_bits(reader, rounded),
                                        LLVMBuildFNeg(builder, rounded, ""), rounded, "");
    LLVMValueRef is_tiny = LLVMBuildFCmp(builder, LLVMRealOLT, size, LLVMConstReal(type, 0x1p-14), "");
    return LLVMBuildSelect(builder, is_tiny, LLVMBuildFMul(builder, rounded, LLVMConstNull(type), ""),
                           rounded, "");
}

/* OpenCL C's tests give an int for a scalar, and integers of the same width for a vector. */
static LLVMValueRef test_float(struct reader *reader, const char *name)
{
    struct value operand = value_at(reader, 0);
    LLVMTypeRef type = LLVMTypeOf(operand.llvm);
    unsigned bits = ir_is_vector(type)
                        ? LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(reader->module), ir_element_type(type))
                        : 32;
    return is_nonzero(
        reader, call_builtin(reader, name, "s", shaped_like(integer_type(reader, bits), type), &operand, 1));
}

static LLVMValueRef make_pair(struct reader *reader, LLVMValueRef first, LLVMValueRef second)
{
    const struct type *type = type_of(reader, reader->current->type);
    require(reader, kind_of(type) == SpvOpTypeStruct &&
                        constituent_type(reader, type, 0)->llvm == LLVMTypeOf(first) &&
                        constituent_type(reader, type, 1)->llvm == LLVMTypeOf(second));
    LLVMValueRef pair =
        LLVMBuildInsertValue(reader->builder, LLVMGetPoison(result_type(reader)), first, 0, "");
    return LLVMBuildInsertValue(reader->builder, pair, second, 1, "");
}

static LLVMValueRef with_carry(struct reader *reader, bool adds)
{
    LLVMValueRef left = llvm_at(reader, 0);
    LLVMValueRef right = llvm_at(reader, 1);
    LLVMValueRef result = apply(reader, operations[adds ? SpvOpIAdd : SpvOpISub], left, right);
    LLVMValueRef carry = LLVMBuildICmp(reader->builder, LLVMIntULT, adds ? result : left, right, "");
    return make_pair(reader, result, LLVMBuildZExt(reader->builder, carry, LLVMTypeOf(result), ""));
}

static LLVMValueRef wide_product(struct reader *reader, const char *signature)
{
    LLVMValueRef low = apply(reader, operations[SpvOpIMul], llvm_at(reader, 0), llvm_at(reader, 1));
    return make_pair(reader, low,
                     call_builtin(reader, "mul_hi", signature, LLVMTypeOf(low), values_from(reader, 0), 2));
}

static LLVMValueRef bit_field(struct reader *reader, const char *name)
{
    unsigned count = reader->current->count;
    struct value *operands = values_from(reader, 0);
    for (unsigned i = count - 2; i < count; i++)
        operands[i] = number(resize(reader, operands[i].llvm, 32));
    return call_builtin(reader, name, "u", result_type(reader), operands, count);
}

static LLVMValueRef half_of(struct reader *reader, LLVMValueRef vector, unsigned which)
{
    LLVMValueRef indices[8];
    unsigned count = ir_element_count(LLVMTypeOf(vector)) / 2;
    for (unsigned i = 0; i < count; i++)
        indices[i] = integer(reader, 32, which * count + i);
    return LLVMBuildShuffleVector(reader->builder, vector, vector, LLVMConstVector(indices, count), "");
}

/* OpenCL C's goes up to four components. */
static LLVMValueRef float_dot(struct reader *reader, LLVMValueRef left, LLVMValueRef right)
{
    LLVMTypeRef element = ir_element_type(LLVMTypeOf(left));
    require(reader, is_float(element) && LLVMTypeOf(left) == LLVMTypeOf(right));
    if (ir_element_count(LLVMTypeOf(left)) <= 4)
        return call_builtin(reader, "dot", "s", element, (struct value[]){number(left), number(right)}, 2);
    LLVMValueRef low = float_dot(reader, half_of(reader, left, 0), half_of(reader, right, 0));
    LLVMValueRef high = float_dot(reader, half_of(reader, left, 1), half_of(reader, right, 1));
    return LLVMBuildFAdd(reader->builder, low, high, "");
}

/* Its components at the result's width. A packed operand is four bytes. */
static LLVMValueRef dot_operand(struct reader *reader, unsigned index, bool is_signed)
{
    LLVMValueRef vector = llvm_at(reader, index);
    if (LLVMTypeOf(vector) == integer_type(reader, 32))
        vector = LLVMBuildBitCast(reader->builder, vector, LLVMVectorType(integer_type(reader, 8), 4), "");
    LLVMTypeRef type = LLVMTypeOf(vector);
    require(reader,
            ir_is_vector(type) && ir_is_integer(ir_element_type(type)) && ir_is_integer(result_type(reader)));
    return LLVMBuildIntCast2(reader->builder, vector, shaped_like(result_type(reader), type), is_signed, "");
}

static LLVMValueRef fold_components(struct reader *reader, LLVMOpcode opcode, LLVMValueRef vector)
{
    LLVMValueRef result = LLVMBuildExtractElement(reader->builder, vector, integer(reader, 32, 0), "");
    for (unsigned i = 1; i < ir_element_count(LLVMTypeOf(vector)); i++)
        result =
            LLVMBuildBinOp(reader->builder, opcode, result,
                           LLVMBuildExtractElement(reader->builder, vector, integer(reader, 32, i), ""), "");
    return result;
}

static LLVMValueRef integer_dot(struct reader *reader, bool is_left_signed, bool is_right_signed,
                                bool accumulates)
{
    LLVMValueRef left = dot_operand(reader, 0, is_left_signed),
                 right = dot_operand(reader, 1, is_right_signed);
    LLVMValueRef sum = fold_components(reader, LLVMAdd, apply(reader, operations[SpvOpIMul], left, right));
    if (!accumulates)
        return sum;
    require(reader, LLVMTypeOf(llvm_at(reader, 2)) == LLVMTypeOf(sum));
    return ir_build_intrinsic(reader->builder, is_left_signed ? "llvm.sadd.sat" : "llvm.uadd.sat",
                              LLVMTypeOf(sum), (LLVMValueRef[]){sum, llvm_at(reader, 2)}, 2);
}

static LLVMValueRef translate_with_builtin(struct reader *reader)
{
    SpvOp opcode = reader->current->opcode;
    switch (opcode) {
    case SpvOpDot:
        return float_dot(reader, llvm_at(reader, 0), llvm_at(reader, 1));
    case SpvOpIsNan:
        return test_float(reader, "isnan");
    case SpvOpIsInf:
        return test_float(reader, "isinf");
    case SpvOpIsFinite:
        return test_float(reader, "isfinite");
    case SpvOpIsNormal:
        return test_float(reader, "isnormal");
    case SpvOpSignBitSet:
        return test_float(reader, "signbit");
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return wide_product(reader, opcode == SpvOpSMulExtended ? "s" : "u");
    case SpvOpBitReverse:
        return forward_to_builtin(reader, "bit_reverse", "u", 0);
    case SpvOpBitFieldInsert:
        return bit_field(reader, "bitfield_insert");
    case SpvOpBitFieldSExtract:
        return bit_field(reader, "bitfield_extract_signed");
    case SpvOpBitFieldUExtract:
        return bit_field(reader, "bitfield_extract_unsigned");
    case SpvOpSDot:
    case SpvOpSDotAccSat:
        return integer_dot(reader, true, true, opcode == SpvOpSDotAccSat);
    case SpvOpUDot:
    case SpvOpUDotAccSat:
        return integer_dot(reader, false, false, opcode == SpvOpUDotAccSat);
    case SpvOpSUDot:
    case SpvOpSUDotAccSat:
        return integer_dot(reader, true, false, opcode == SpvOpSUDotAccSat);
    default:
        return NULL;
    }
}

static LLVMValueRef count_bits(struct reader *reader)
{
    struct value operand = value_at(reader, 0);
    LLVMValueRef count = call_builtin(reader, "popcount", "u", LLVMTypeOf(operand.llvm), &operand, 1);
    require(reader, ir_is_integer(ir_element_type(result_type(reader))));
    return resize(reader, count, LLVMGetIntTypeWidth(ir_element_type(result_type(reader))));
}

static LLVMValueRef fold_vector(struct reader *reader, LLVMOpcode opcode)
{
    LLVMValueRef vector = llvm_at(reader, 0);
    LLVMTypeRef element = ir_element_type(LLVMTypeOf(vector));
    require(reader, ir_is_integer(element));
    if (element != integer_type(reader, 1)) /* Clang passes on the operand of OpenCL C's any or all */
        vector = LLVMBuildICmp(reader->builder, LLVMIntSLT, vector, LLVMConstNull(LLVMTypeOf(vector)), "");
    return ir_is_vector(LLVMTypeOf(vector)) ? fold_components(reader, opcode, vector) : vector;
}

static LLVMValueRef select_value(struct reader *reader)
{
    LLVMValueRef condition = llvm_at(reader, 0);
    LLVMTypeRef type = result_type(reader);
    LLVMTypeRef bit = integer_type(reader, 1);
    if ((LLVMTypeOf(condition) != bit && LLVMTypeOf(condition) != shaped_like(bit, type)) ||
        LLVMTypeOf(llvm_at(reader, 1)) != type || LLVMTypeOf(llvm_at(reader, 2)) != type)
        reject(reader, "the operands' types do not fit");
    return LLVMBuildSelect(reader->builder, condition, llvm_at(reader, 1), llvm_at(reader, 2), "");
}

static LLVMValueRef with_constant(struct reader *reader, SpvOp opcode, LLVMValueRef (*constant)(LLVMTypeRef))
{
    LLVMValueRef operand = llvm_at(reader, 0);
    if (!ir_is_integer(ir_element_type(LLVMTypeOf(operand))))
        reject(reader, "the operand must be an integer");
    return apply(reader, operations[opcode], constant(LLVMTypeOf(operand)), operand);
}

LLVMValueRef translate_arithmetic(struct reader *reader)
{
    SpvOp opcode = reader->current->opcode;
    if (opcode < COUNT_OF(operations) && operations[opcode].form)
        return apply(reader, operations[opcode], llvm_at(reader, 0), llvm_at(reader, 1));
    switch (opcode) {
    case SpvOpSNegate:
        return with_constant(reader, SpvOpISub, LLVMConstNull);
    case SpvOpNot:
    case SpvOpLogicalNot:
        return with_constant(reader, SpvOpBitwiseXor, LLVMConstAllOnes);
    case SpvOpFNegate:
        if (!is_float(ir_element_type(LLVMTypeOf(llvm_at(reader, 0)))))
            reject(reader, "the operand must be a floating-point number");
        return LLVMBuildFNeg(reader->builder, llvm_at(reader, 0), "");
    case SpvOpSMod:
        return signed_modulo(reader);
    case SpvOpFMod:
        return float_modulo(reader);
    case SpvOpQuantizeToF16:
        return quantize(reader);
    case SpvOpVectorTimesScalar:
        return apply(reader, operations[SpvOpFMul], llvm_at(reader, 0),
                     splat(reader, llvm_at(reader, 1), result_type(reader)));
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
        return with_carry(reader, opcode == SpvOpIAddCarry);
    case SpvOpBitCount:
        return count_bits(reader);
    case SpvOpAny:
    case SpvOpAll:
        return fold_vector(reader, opcode == SpvOpAll ? LLVMAnd : LLVMOr);
    case SpvOpSelect:
        return select_value(reader);
    default:
        return translate_with_builtin(reader);
    }
}
