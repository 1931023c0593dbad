/* x86 has no saturating conversions, and its back end does them lane by lane. So once the operands are in
 * sight, each becomes a plain conversion, and those tests that the operand's bounds do not rule out:
 *
 *     fptosi.sat(x)   ->   x is NaN ? 0 : x >= 2^31 ? INT_MAX : fptosi(x > -2^31 ? x : -2^31)
 *
 * An integer that is only converted back is never made: the real is clamped and truncated, in half the time.
 *
 * Needs: short vectors split into scalars.
 * Leaves: no saturating conversion of a scalar. */
#include "compiler/lower/conversions.h"
#include "compiler/lower/passes.h"
#include <math.h>

enum { MAX_DEPTH = 8 };

static bool is_saturating(LLVMValueRef value)
{
    return ir_calls_prefix(value, "llvm.fptosi.sat.") || ir_calls_prefix(value, "llvm.fptoui.sat.");
}

bool is_signed_conversion(LLVMValueRef conversion)
{
    return LLVMIsAFPToSIInst(conversion) || ir_calls_prefix(conversion, "llvm.fptosi.");
}

bool is_conversion(LLVMValueRef instruction)
{
    return LLVMIsAFPToSIInst(instruction) || LLVMIsAFPToUIInst(instruction) || is_saturating(instruction);
}

void conversion_define(LLVMBuilderRef builder, LLVMValueRef conversion)
{
    LLVMTypeRef type = LLVMTypeOf(conversion);
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    bool is_narrow = LLVMGetIntTypeWidth(ir_element_type(type)) < LLVMGetIntTypeWidth(word);
    if (ir_is_vector(type))
        word = LLVMVectorType(word, LLVMGetVectorSize(type));
    LLVMValueRef whole = ir_build_intrinsic(
        builder, is_narrow || is_signed_conversion(conversion) ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
        is_narrow ? word : type, &(LLVMValueRef){LLVMGetOperand(conversion, 0)}, 1);
    ir_replace(conversion, LLVMBuildTrunc(builder, whole, type, ""));
}

void conversion_keep_overflow(LLVMBuilderRef builder, LLVMValueRef to_real)
{
    enum { LEAST_INFINITE = 65520, ITS_BITS = 16 };
    LLVMTypeRef type = LLVMTypeOf(to_real);
    LLVMValueRef integer = LLVMGetOperand(to_real, 0);
    bool is_signed = LLVMIsASIToFPInst(to_real);
    if (LLVMGetTypeKind(ir_element_type(type)) != LLVMHalfTypeKind ||
        LLVMGetIntTypeWidth(ir_element_type(LLVMTypeOf(integer))) - is_signed < ITS_BITS)
        return;
    LLVMValueRef limit = ir_integer(LLVMTypeOf(integer), LEAST_INFINITE);
    LLVMValueRef infinity = LLVMConstReal(type, INFINITY);
    LLVMValueRef result = LLVMBuildCast(builder, LLVMGetInstructionOpcode(to_real), integer, type, "");
    result = LLVMBuildSelect(builder,
                             LLVMBuildICmp(builder, is_signed ? LLVMIntSGE : LLVMIntUGE, integer, limit, ""),
                             infinity, result, "");
    if (is_signed)
        result =
            LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLE, integer, LLVMConstNeg(limit), ""),
                            LLVMConstReal(type, -INFINITY), result, "");
    ir_replace(to_real, result);
}

struct bounds {
    double least, greatest;
    bool may_be_nan;
};

static const struct bounds UNBOUNDED = {-INFINITY, INFINITY, true};

/* A NaN unless `value` is a constant that a double holds. */
static double constant_of(LLVMValueRef value)
{
    LLVMBool is_rounded = false;
    double constant = LLVMIsAConstantFP(value) ? LLVMConstRealGetDouble(value, &is_rounded) : NAN;
    return is_rounded ? NAN : constant;
}

/* What is left of `bounds` where `value` has passed, or failed, a comparison with a constant. */
static struct bounds bounds_where(struct bounds bounds, LLVMValueRef value, LLVMValueRef test, bool passes)
{
    enum { GREATER = LLVMRealOGT, LESS = LLVMRealOLT, UNORDERED = LLVMRealUNO }; /* the bits of a predicate */
    if (!LLVMIsAFCmpInst(test) || LLVMGetOperand(test, 0) != value ||
        isnan(constant_of(LLVMGetOperand(test, 1))))
        return bounds;
    double limit = constant_of(LLVMGetOperand(test, 1));
    unsigned outcomes = passes ? LLVMGetFCmpPredicate(test) : ~(unsigned)LLVMGetFCmpPredicate(test);
    return (struct bounds){outcomes & LESS ? bounds.least : fmax(bounds.least, limit),
                           outcomes & GREATER ? bounds.greatest : fmin(bounds.greatest, limit),
                           bounds.may_be_nan && (outcomes & UNORDERED)};
}

static bool rounds_to_integer(LLVMValueRef value)
{
    return ir_calls_prefix(value, "llvm.floor.") || ir_calls_prefix(value, "llvm.ceil.") ||
           ir_calls_prefix(value, "llvm.roundeven.") || ir_calls_prefix(value, "llvm.trunc.");
}

/* Sees through clamps. LLVM has no analysis of floating-point ranges. */
static struct bounds bounds_of(LLVMValueRef value, unsigned depth)
{
    if (!isnan(constant_of(value)))
        return (struct bounds){constant_of(value), constant_of(value), false};
    if (depth && rounds_to_integer(value)) {
        struct bounds exact = bounds_of(LLVMGetOperand(value, 0), depth - 1);
        return (struct bounds){floor(exact.least), ceil(exact.greatest), exact.may_be_nan};
    }
    if (!depth || !LLVMIsASelectInst(value))
        return UNBOUNDED;
    struct bounds arms[2];
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef arm = LLVMGetOperand(value, i + 1);
        arms[i] = bounds_where(bounds_of(arm, depth - 1), arm, LLVMGetOperand(value, 0), i == 0);
    }
    return (struct bounds){fmin(arms[0].least, arms[1].least), fmax(arms[0].greatest, arms[1].greatest),
                           arms[0].may_be_nan || arms[1].may_be_nan};
}

static LLVMValueRef build_limit(LLVMBuilderRef builder, LLVMValueRef real, LLVMRealPredicate keeps,
                                double limit)
{
    LLVMValueRef constant = LLVMConstReal(LLVMTypeOf(real), limit);
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, keeps, real, constant, ""), real, constant, "");
}

static bool is_only_truncated(LLVMValueRef conversion)
{
    FOR_EACH_USE(use, conversion)
        if (!LLVMIsATruncInst(LLVMGetUser(use)))
            return false;
    return true;
}

/* Below its sign, the least integer has the bits of 0 and the greatest those of -1. Choosing among reals
 * keeps LLVM from narrowing the choice, and its masks with it. */
static LLVMValueRef build_low_bits(LLVMBuilderRef builder, LLVMValueRef real, LLVMTypeRef type, double end)
{
    LLVMTypeRef from = LLVMTypeOf(real);
    LLVMValueRef is_large = LLVMBuildFCmp(builder, LLVMRealOGE, real, LLVMConstReal(from, end), "");
    LLVMValueRef is_above = LLVMBuildFCmp(builder, LLVMRealOGT, real, LLVMConstReal(from, -end), "");
    real = LLVMBuildSelect(builder, is_above, real, LLVMConstNull(from), "");
    return LLVMBuildFPToSI(builder, LLVMBuildSelect(builder, is_large, LLVMConstReal(from, -1), real, ""),
                           type, "");
}

static LLVMValueRef build_saturation(LLVMBuilderRef builder, LLVMValueRef conversion)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion);
    bool is_signed = is_signed_conversion(conversion);
    struct bounds bounds = bounds_of(real, MAX_DEPTH);
    if (LLVMGetTypeKind(LLVMTypeOf(real)) == LLVMHalfTypeKind)
        real = LLVMBuildFPExt(builder, real, LLVMFloatTypeInContext(LLVMGetTypeContext(type)), "");
    double end = ldexp(1, (int)LLVMGetIntTypeWidth(type) - is_signed);
    double start = is_signed ? -end : 0;
    if (is_signed && bounds.greatest >= end && is_only_truncated(conversion))
        return build_low_bits(builder, real, type, end);
    LLVMValueRef raised = real;
    if (bounds.least < start || (bounds.may_be_nan && !is_signed))
        raised = build_limit(builder, real, LLVMRealOGT, start);
    LLVMValueRef result = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, type, "");
    if (bounds.greatest >= end) {
        LLVMValueRef is_large =
            LLVMBuildFCmp(builder, LLVMRealOGE, real, LLVMConstReal(LLVMTypeOf(real), end), "");
        LLVMValueRef highest =
            LLVMBuildLShr(builder, LLVMConstAllOnes(type), ir_integer(type, is_signed), "");
        result = LLVMBuildSelect(builder, is_large, highest, result, "");
    }
    if (bounds.may_be_nan && is_signed)
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, real, real, ""), result,
                                 LLVMConstNull(type), "");
    return result;
}

/* The conversion's one user, if that gives a float or double of the same type back; else NULL. */
static LLVMValueRef way_back(LLVMValueRef conversion)
{
    LLVMValueRef user = ir_only_user(conversion);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(conversion, 0));
    bool has_same_sign = is_signed_conversion(conversion) ? LLVMIsASIToFPInst(user) : LLVMIsAUIToFPInst(user);
    return has_same_sign && LLVMTypeOf(user) == type && LLVMGetTypeKind(type) != LLVMHalfTypeKind &&
                   LLVMGetIntTypeWidth(LLVMTypeOf(conversion)) <= 64
               ? user
               : NULL;
}

static LLVMValueRef build_round_trip(LLVMBuilderRef builder, LLVMValueRef conversion)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0), zero = LLVMConstNull(LLVMTypeOf(real));
    bool is_signed = is_signed_conversion(conversion);
    double end = ldexp(1, (int)LLVMGetIntTypeWidth(LLVMTypeOf(conversion)) - is_signed);
    LLVMValueRef whole = build_limit(builder, real, LLVMRealOGT, is_signed ? -end : 0);
    whole = build_limit(builder, whole, LLVMRealOLT, end - 1);
    whole = ir_build_intrinsic(builder, "llvm.trunc", LLVMTypeOf(real), &whole, 1);
    if (!is_signed)
        return whole;
    /* No integer is -0. */
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, real, real, ""),
                           LLVMBuildFAdd(builder, whole, zero, ""), zero, "");
}

bool expand_conversions(struct unit *unit)
{
    struct list conversions = {.arena = unit->arena};
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(call, block)
            if (is_saturating(call) && !ir_is_vector(LLVMTypeOf(call)))
                list_push(&conversions, call);
    for (LLVMValueRef call; (call = list_pop(&conversions));) {
        LLVMPositionBuilderBefore(unit->builder, call);
        if (way_back(call)) {
            ir_replace(way_back(call), build_round_trip(unit->builder, call));
            LLVMInstructionEraseFromParent(call);
        } else {
            ir_replace(call, build_saturation(unit->builder, call));
        }
    }
    return true;
}
