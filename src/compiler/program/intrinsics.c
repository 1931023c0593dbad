/* An intrinsic that is not listed here is refused when the program is built. */
#include "compiler/program/intrinsics.h"
#include "compiler/support/ir.h"
#include <string.h>

/* clang-format off */
#define KEPT(name) {"llvm." name, INTRINSIC_KEPT, NULL, NULL}
#define FORM(name, form) {"llvm." name, INTRINSIC_##form, NULL, NULL}
#define CALLS(name, form, builtin) {"llvm." name, INTRINSIC_##form, builtin, NULL}
#define MATH(name) CALLS(name, BUILTIN, name)
#define LIBM(name) {name, INTRINSIC_BUILTIN, name, NULL}

static const struct intrinsic intrinsics[] = {
    KEPT("lifetime.start"), KEPT("lifetime.end"), KEPT("invariant.start"), KEPT("invariant.end"),
    KEPT("memcpy"), KEPT("memcpy.inline"), KEPT("memmove"), KEPT("memset"), KEPT("memset.inline"),
    KEPT("expect"), KEPT("expect.with.probability"), KEPT("prefetch"), KEPT("ptrmask"),
    KEPT("readcyclecounter"), KEPT("bswap"), KEPT("bitreverse"), KEPT("ctpop"), KEPT("fshl"), KEPT("fshr"),
    KEPT("smin"), KEPT("smax"), KEPT("umin"), KEPT("umax"), KEPT("scmp"), KEPT("ucmp"), KEPT("fptosi.sat"),
    KEPT("sadd.sat"), KEPT("uadd.sat"), KEPT("ssub.sat"), KEPT("usub.sat"), KEPT("fptoui.sat"),
    KEPT("sadd.with.overflow"), KEPT("ssub.with.overflow"), KEPT("smul.with.overflow"),
    KEPT("uadd.with.overflow"), KEPT("usub.with.overflow"), KEPT("umul.with.overflow"),
    KEPT("vector.reduce.add"), KEPT("vector.reduce.mul"), KEPT("vector.reduce.and"), KEPT("vector.reduce.or"),
    KEPT("vector.reduce.xor"), KEPT("vector.reduce.smin"), KEPT("vector.reduce.smax"),
    KEPT("vector.reduce.umin"), KEPT("vector.reduce.umax"), KEPT("fabs"), KEPT("copysign"), KEPT("is.fpclass"),

    FORM("minimum", KEPT_REAL), FORM("maximum", KEPT_REAL), FORM("minimumnum", KEPT_REAL),
    FORM("maximumnum", KEPT_REAL), FORM("vector.reduce.fminimum", KEPT_REAL),
    FORM("vector.reduce.fmaximum", KEPT_REAL), FORM("fmuladd", MULTIPLY_ADD),
    FORM("abs", TOTAL), FORM("ctlz", TOTAL), FORM("cttz", TOTAL), FORM("assume", NOTHING),
    FORM("is.constant", NOTHING), FORM("var.annotation", NOTHING), FORM("debugtrap", NOTHING),
    FORM("clear_cache", NOTHING), FORM("annotation", IDENTITY), FORM("ptr.annotation", IDENTITY),
    FORM("launder.invariant.group", IDENTITY), FORM("canonicalize", IDENTITY),
    FORM("objectsize", UNKNOWN_SIZE), FORM("trap", TRAP),

    MATH("sin"), MATH("cos"), MATH("tan"), MATH("asin"), MATH("acos"), MATH("atan"), MATH("atan2"),
    MATH("sinh"), MATH("cosh"), MATH("tanh"), MATH("exp"), MATH("exp2"), MATH("exp10"), MATH("log"),
    MATH("log2"), MATH("log10"), MATH("pow"), MATH("sqrt"), MATH("fma"), MATH("ldexp"), MATH("ceil"),
    MATH("floor"), MATH("trunc"), MATH("rint"), MATH("round"),
    CALLS("nearbyint", BUILTIN, "rint"), CALLS("roundeven", BUILTIN, "rint"), CALLS("powi", BUILTIN, "pown"),
    CALLS("minnum", BUILTIN, "fmin"), CALLS("maxnum", BUILTIN, "fmax"),
    CALLS("lrint", TO_INTEGER, "rint"), CALLS("llrint", TO_INTEGER, "rint"),
    CALLS("lround", TO_INTEGER, "round"), CALLS("llround", TO_INTEGER, "round"),
    CALLS("vector.reduce.fmin", FOLD, "fmin"), CALLS("vector.reduce.fmax", FOLD, "fmax"),
    CALLS("frexp", STORING, "frexp"), CALLS("modf", STORING, "modf"),
    {"llvm.sincos", INTRINSIC_PAIR, "sin", "cos"}, {"llvm.sincospi", INTRINSIC_PAIR, "sinpi", "cospi"},
};

/* Clang has no intrinsic for __builtin_cbrt and these others. The name for a float ends in an f. */
static const struct intrinsic unary_functions[] = {
    LIBM("acosh"), LIBM("asinh"), LIBM("atanh"), LIBM("cbrt"), LIBM("erf"), LIBM("erfc"), LIBM("expm1"),
    LIBM("lgamma"), LIBM("tgamma"), LIBM("log1p"), LIBM("logb"), {0},
}, binary_functions[] = {LIBM("fdim"), LIBM("hypot"), LIBM("nextafter"), LIBM("remainder"), {0}};
/* clang-format on */

const char *mangled_real(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return "Dh";
    case LLVMFloatTypeKind:
        return "f";
    case LLVMDoubleTypeKind:
        return "d";
    default:
        return NULL;
    }
}

static const struct intrinsic *find_c_function(LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function), real = LLVMGetReturnType(type);
    unsigned count = LLVMCountParams(function);
    bool is_float = LLVMGetTypeKind(real) == LLVMFloatTypeKind;
    if (count < 1 || count > 2 || !(is_float || LLVMGetTypeKind(real) == LLVMDoubleTypeKind) ||
        type != LLVMFunctionType(real, (LLVMTypeRef[]){real, real}, count, false))
        return NULL;
    const char *name = ir_name(function);
    for (const struct intrinsic *row = count == 1 ? unary_functions : binary_functions; row->name; row++)
        if (has_prefix(name, row->name) && strcmp(name + strlen(row->name), is_float ? "f" : "") == 0)
            return row;
    return NULL;
}

static bool supports_types(const struct intrinsic *intrinsic, LLVMValueRef function)
{
    if (!intrinsic->builtin && intrinsic->form != INTRINSIC_KEPT_REAL)
        return true;
    LLVMTypeRef first = LLVMTypeOf(LLVMGetFirstParam(function));
    LLVMTypeRef last = ir_element_type(LLVMTypeOf(LLVMGetLastParam(function)));
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(first));
    if (intrinsic->form == INTRINSIC_PAIR || intrinsic->form == INTRINSIC_STORING) {
        LLVMTypeRef second = LLVMStructGetTypeAtIndex(LLVMGetReturnType(LLVMGlobalGetValueType(function)), 1);
        return mangled_real(first) && (second == first || second == word);
    }
    return mangled_real(ir_element_type(first)) && (mangled_real(last) || last == word);
}

const struct intrinsic *find_intrinsic(LLVMValueRef function)
{
    unsigned id = LLVMGetIntrinsicID(function);
    if (!id)
        return LLVMIsDeclaration(function) ? find_c_function(function) : NULL;
    for (const struct intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++)
        if (has_prefix(ir_name(function), row->name) &&
            LLVMLookupIntrinsicID(row->name, strlen(row->name)) == id)
            return supports_types(row, function) ? row : NULL;
    return NULL;
}
