/* The OpenCL.std extended instructions, most of which are one builtin each. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"
#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

enum { FIRST_OPERAND = 2 }; /* after the set and the instruction */

static const struct {
    const char *name, *signature;
} builtins[] = {
    [OpenCLstd_Acos] = {"acos", "s"},
    [OpenCLstd_Acosh] = {"acosh", "s"},
    [OpenCLstd_Acospi] = {"acospi", "s"},
    [OpenCLstd_Asin] = {"asin", "s"},
    [OpenCLstd_Asinh] = {"asinh", "s"},
    [OpenCLstd_Asinpi] = {"asinpi", "s"},
    [OpenCLstd_Atan] = {"atan", "s"},
    [OpenCLstd_Atan2] = {"atan2", "s"},
    [OpenCLstd_Atanh] = {"atanh", "s"},
    [OpenCLstd_Atanpi] = {"atanpi", "s"},
    [OpenCLstd_Atan2pi] = {"atan2pi", "s"},
    [OpenCLstd_Cbrt] = {"cbrt", "s"},
    [OpenCLstd_Ceil] = {"ceil", "s"},
    [OpenCLstd_Copysign] = {"copysign", "s"},
    [OpenCLstd_Cos] = {"cos", "s"},
    [OpenCLstd_Cosh] = {"cosh", "s"},
    [OpenCLstd_Cospi] = {"cospi", "s"},
    [OpenCLstd_Erfc] = {"erfc", "s"},
    [OpenCLstd_Erf] = {"erf", "s"},
    [OpenCLstd_Exp] = {"exp", "s"},
    [OpenCLstd_Exp2] = {"exp2", "s"},
    [OpenCLstd_Exp10] = {"exp10", "s"},
    [OpenCLstd_Expm1] = {"expm1", "s"},
    [OpenCLstd_Fabs] = {"fabs", "s"},
    [OpenCLstd_Fdim] = {"fdim", "s"},
    [OpenCLstd_Floor] = {"floor", "s"},
    [OpenCLstd_Fma] = {"fma", "s"},
    [OpenCLstd_Fmax] = {"fmax", "s"},
    [OpenCLstd_Fmin] = {"fmin", "s"},
    [OpenCLstd_Fmod] = {"fmod", "s"},
    [OpenCLstd_Fract] = {"fract", "s"},
    [OpenCLstd_Frexp] = {"frexp", "s"},
    [OpenCLstd_Hypot] = {"hypot", "s"},
    [OpenCLstd_Ilogb] = {"ilogb", "s"},
    [OpenCLstd_Ldexp] = {"ldexp", "s"},
    [OpenCLstd_Lgamma] = {"lgamma", "s"},
    [OpenCLstd_Lgamma_r] = {"lgamma_r", "s"},
    [OpenCLstd_Log] = {"log", "s"},
    [OpenCLstd_Log2] = {"log2", "s"},
    [OpenCLstd_Log10] = {"log10", "s"},
    [OpenCLstd_Log1p] = {"log1p", "s"},
    [OpenCLstd_Logb] = {"logb", "s"},
    [OpenCLstd_Mad] = {"mad", "s"},
    [OpenCLstd_Maxmag] = {"maxmag", "s"},
    [OpenCLstd_Minmag] = {"minmag", "s"},
    [OpenCLstd_Modf] = {"modf", "s"},
    [OpenCLstd_Nan] = {"nan", "u"},
    [OpenCLstd_Nextafter] = {"nextafter", "s"},
    [OpenCLstd_Pow] = {"pow", "s"},
    [OpenCLstd_Pown] = {"pown", "s"},
    [OpenCLstd_Powr] = {"powr", "s"},
    [OpenCLstd_Remainder] = {"remainder", "s"},
    [OpenCLstd_Remquo] = {"remquo", "s"},
    [OpenCLstd_Rint] = {"rint", "s"},
    [OpenCLstd_Rootn] = {"rootn", "s"},
    [OpenCLstd_Round] = {"round", "s"},
    [OpenCLstd_Rsqrt] = {"rsqrt", "s"},
    [OpenCLstd_Sin] = {"sin", "s"},
    [OpenCLstd_Sincos] = {"sincos", "s"},
    [OpenCLstd_Sinh] = {"sinh", "s"},
    [OpenCLstd_Sinpi] = {"sinpi", "s"},
    [OpenCLstd_Sqrt] = {"sqrt", "s"},
    [OpenCLstd_Tan] = {"tan", "s"},
    [OpenCLstd_Tanh] = {"tanh", "s"},
    [OpenCLstd_Tanpi] = {"tanpi", "s"},
    [OpenCLstd_Tgamma] = {"tgamma", "s"},
    [OpenCLstd_Trunc] = {"trunc", "s"},
    [OpenCLstd_Half_cos] = {"half_cos", "s"},
    [OpenCLstd_Half_divide] = {"half_divide", "s"},
    [OpenCLstd_Half_exp] = {"half_exp", "s"},
    [OpenCLstd_Half_exp2] = {"half_exp2", "s"},
    [OpenCLstd_Half_exp10] = {"half_exp10", "s"},
    [OpenCLstd_Half_log] = {"half_log", "s"},
    [OpenCLstd_Half_log2] = {"half_log2", "s"},
    [OpenCLstd_Half_log10] = {"half_log10", "s"},
    [OpenCLstd_Half_powr] = {"half_powr", "s"},
    [OpenCLstd_Half_recip] = {"half_recip", "s"},
    [OpenCLstd_Half_rsqrt] = {"half_rsqrt", "s"},
    [OpenCLstd_Half_sin] = {"half_sin", "s"},
    [OpenCLstd_Half_sqrt] = {"half_sqrt", "s"},
    [OpenCLstd_Half_tan] = {"half_tan", "s"},
    [OpenCLstd_Native_cos] = {"native_cos", "s"},
    [OpenCLstd_Native_divide] = {"native_divide", "s"},
    [OpenCLstd_Native_exp] = {"native_exp", "s"},
    [OpenCLstd_Native_exp2] = {"native_exp2", "s"},
    [OpenCLstd_Native_exp10] = {"native_exp10", "s"},
    [OpenCLstd_Native_log] = {"native_log", "s"},
    [OpenCLstd_Native_log2] = {"native_log2", "s"},
    [OpenCLstd_Native_log10] = {"native_log10", "s"},
    [OpenCLstd_Native_powr] = {"native_powr", "s"},
    [OpenCLstd_Native_recip] = {"native_recip", "s"},
    [OpenCLstd_Native_rsqrt] = {"native_rsqrt", "s"},
    [OpenCLstd_Native_sin] = {"native_sin", "s"},
    [OpenCLstd_Native_sqrt] = {"native_sqrt", "s"},
    [OpenCLstd_Native_tan] = {"native_tan", "s"},
    [OpenCLstd_SAbs] = {"abs", "s"},
    [OpenCLstd_SAbs_diff] = {"abs_diff", "s"},
    [OpenCLstd_SAdd_sat] = {"add_sat", "s"},
    [OpenCLstd_UAdd_sat] = {"add_sat", "u"},
    [OpenCLstd_SHadd] = {"hadd", "s"},
    [OpenCLstd_UHadd] = {"hadd", "u"},
    [OpenCLstd_SRhadd] = {"rhadd", "s"},
    [OpenCLstd_URhadd] = {"rhadd", "u"},
    [OpenCLstd_SClamp] = {"clamp", "s"},
    [OpenCLstd_UClamp] = {"clamp", "u"},
    [OpenCLstd_Clz] = {"clz", "s"},
    [OpenCLstd_Ctz] = {"ctz", "s"},
    [OpenCLstd_SMad_hi] = {"mad_hi", "s"},
    [OpenCLstd_UMad_sat] = {"mad_sat", "u"},
    [OpenCLstd_SMad_sat] = {"mad_sat", "s"},
    [OpenCLstd_SMax] = {"max", "s"},
    [OpenCLstd_UMax] = {"max", "u"},
    [OpenCLstd_SMin] = {"min", "s"},
    [OpenCLstd_UMin] = {"min", "u"},
    [OpenCLstd_SMul_hi] = {"mul_hi", "s"},
    [OpenCLstd_Rotate] = {"rotate", "s"},
    [OpenCLstd_SSub_sat] = {"sub_sat", "s"},
    [OpenCLstd_USub_sat] = {"sub_sat", "u"},
    [OpenCLstd_U_Upsample] = {"upsample", "u"},
    [OpenCLstd_S_Upsample] = {"upsample", "su"},
    [OpenCLstd_Popcount] = {"popcount", "s"},
    [OpenCLstd_SMad24] = {"mad24", "s"},
    [OpenCLstd_UMad24] = {"mad24", "u"},
    [OpenCLstd_SMul24] = {"mul24", "s"},
    [OpenCLstd_UMul24] = {"mul24", "u"},
    [OpenCLstd_UAbs] = {"abs", "u"},
    [OpenCLstd_UAbs_diff] = {"abs_diff", "u"},
    [OpenCLstd_UMul_hi] = {"mul_hi", "u"},
    [OpenCLstd_UMad_hi] = {"mad_hi", "u"},
    [OpenCLstd_FClamp] = {"clamp", "s"},
    [OpenCLstd_Degrees] = {"degrees", "s"},
    [OpenCLstd_FMax_common] = {"max", "s"},
    [OpenCLstd_FMin_common] = {"min", "s"},
    [OpenCLstd_Mix] = {"mix", "s"},
    [OpenCLstd_Radians] = {"radians", "s"},
    [OpenCLstd_Step] = {"step", "s"},
    [OpenCLstd_Smoothstep] = {"smoothstep", "s"},
    [OpenCLstd_Sign] = {"sign", "s"},
    [OpenCLstd_Cross] = {"cross", "s"},
    [OpenCLstd_Distance] = {"distance", "s"},
    [OpenCLstd_Length] = {"length", "s"},
    [OpenCLstd_Normalize] = {"normalize", "s"},
    [OpenCLstd_Fast_distance] = {"fast_distance", "s"},
    [OpenCLstd_Fast_length] = {"fast_length", "s"},
    [OpenCLstd_Fast_normalize] = {"fast_normalize", "s"},
    [OpenCLstd_Bitselect] = {"bitselect", "s"},
    [OpenCLstd_Select] = {"select", "s"},
    [OpenCLstd_Shuffle] = {"shuffle", "u"},
    [OpenCLstd_Shuffle2] = {"shuffle2", "u"},
    [OpenCLstd_Prefetch] = {"prefetch", "Uu"},
};

static const char *instruction_set(struct reader *reader)
{
    const struct instruction *set = definition_of(reader, word_at(reader, 0));
    return set->opcode == SpvOpExtInstImport ? (const char *)set->operands : "";
}

static LLVMValueRef call_with(struct reader *reader, const char *name, const char *signature, unsigned count)
{
    struct value arguments[3];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = value_at(reader, FIRST_OPERAND + i);
    return call_builtin(reader, name, signature, result_type(reader), arguments, count);
}

static unsigned width_in_name(LLVMTypeRef type)
{
    return ir_is_vector(type) ? ir_element_count(type) : 0;
}

static LLVMValueRef load_vector(struct reader *reader, const char *stem)
{
    return call_with(reader, job_format(reader->job, "%s%.0u", stem, width_in_name(result_type(reader))),
                     "uU", 2);
}

static LLVMValueRef store_vector(struct reader *reader, const char *stem, bool rounds)
{
    unsigned width = width_in_name(LLVMTypeOf(llvm_at(reader, FIRST_OPERAND)));
    const char *suffix = rounds ? rounding_suffix(reader, word_at(reader, FIRST_OPERAND + 3)) : "";
    return call_with(reader, job_format(reader->job, "%s%.0u%s", stem, width, suffix), "u", 3);
}

/* As from source, a float that is no vector is passed as a double. */
static LLVMValueRef print(struct reader *reader)
{
    unsigned count = reader->current->count - FIRST_OPERAND;
    LLVMValueRef *arguments = ARENA_NEW(reader->job->arena, LLVMValueRef, count + 1);
    arguments[0] = in_space(reader, llvm_at(reader, FIRST_OPERAND), SPACE_CONSTANT);
    for (unsigned i = 1; i < count; i++) {
        arguments[i] = llvm_at(reader, FIRST_OPERAND + i);
        if (is_float(LLVMTypeOf(arguments[i])))
            arguments[i] =
                LLVMBuildFPCast(reader->builder, arguments[i], LLVMDoubleTypeInContext(reader->context), "");
    }
    LLVMTypeRef format = LLVMTypeOf(arguments[0]);
    LLVMTypeRef type = LLVMFunctionType(integer_type(reader, 32), &format, 1, true);
    static const char name[] = BUILTIN_PREFIX "printf";
    LLVMValueRef function = LLVMGetOrInsertFunction(reader->module, name, strlen(name), type);
    return LLVMBuildCall2(reader->builder, type, function, arguments, count, "");
}

LLVMValueRef translate_extended(struct reader *reader)
{
    if (reader->current->opcode != SpvOpExtInst)
        return NULL;
    if (strcmp(instruction_set(reader), "OpenCL.std") != 0)
        reject(reader, "the instruction set '%s' is not supported", instruction_set(reader));
    uint32_t code = word_at(reader, 1);
    if (code < COUNT_OF(builtins) && builtins[code].name)
        return with_fast_math(
            reader, forward_to_builtin(reader, builtins[code].name, builtins[code].signature, FIRST_OPERAND));
    switch (code) {
    case OpenCLstd_Vloadn:
        return load_vector(reader, "vload");
    case OpenCLstd_Vload_half:
    case OpenCLstd_Vload_halfn:
        return load_vector(reader, "vload_half");
    case OpenCLstd_Vloada_halfn:
        return load_vector(reader, "vloada_half");
    case OpenCLstd_Vstoren:
        return store_vector(reader, "vstore", false);
    case OpenCLstd_Vstore_half:
    case OpenCLstd_Vstore_halfn:
        return store_vector(reader, "vstore_half", false);
    case OpenCLstd_Vstore_half_r:
    case OpenCLstd_Vstore_halfn_r:
        return store_vector(reader, "vstore_half", true);
    case OpenCLstd_Vstorea_halfn:
    case OpenCLstd_Vstorea_halfn_r:
        return store_vector(reader, "vstorea_half", code == OpenCLstd_Vstorea_halfn_r);
    case OpenCLstd_Printf:
        return print(reader);
    default:
        reject(reader, "OpenCL.std has no instruction %u", code);
    }
}
