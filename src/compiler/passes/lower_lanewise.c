/* Maps the library's lanewise primitives (builtins/math/target.h) to instructions and to SLEEF.
 *
 * Needs:  calls to __weft_lanewise_NAME_TYPE on scalars, or to __weft_lanewise_NAME_TYPE.vLANES.
 * Leaves: none. Operands are cut or padded to whole registers. Scalars take the same way, so a lane's
 *         bits never depend on the width.
 *
 *   %y = call <16 x double> @__weft_lanewise_sin_double.v16(%x)
 * becomes
 *   %low  = call <8 x double> @Sleef_finz_sind8_u35avx512f(the low half of %x)
 *   %high = call <8 x double> @Sleef_finz_sind8_u35avx512f(the high half of %x)
 *   %y    = shufflevector %low, %high */
#include "compiler/jit/sleef.h"
#include "compiler/passes/passes.h"
#include <string.h>

#define PREFIX "__weft_lanewise_"

enum { MOST_LANES = 64, MOST_OPERANDS = 2 };

/* Operands of AVX-512 instructions. */
enum { CURRENT_ROUNDING = 4, THREE_QUARTERS_UP_OR_NAN = 0xF };

/* What a callee takes after the primitive's own operands. */
enum { TAKES_INTERVAL = 1, TAKES_MASK = 2, TAKES_ROUNDING = 4 };

struct lowering {
    const char *name;
    enum isa isa;
    const char *for_float, *for_double;
    unsigned takes;
};

#define NAME(symbol) #symbol,
#define SLEEF(function, accuracy, isa, ...) \
    {#function, isa, SLEEF_SYMBOLS(NAME, function, accuracy, isa, __VA_ARGS__) 0},
#define AVX512(name, stem, takes) \
    {name, ISA_AVX512, "llvm.x86.avx512." stem ".ps.512", "llvm.x86.avx512." stem ".pd.512", takes}

static const struct lowering lowerings[] = {
    AVX512("scalef", "mask.scalef", TAKES_MASK | TAKES_ROUNDING),
    AVX512("getexp", "mask.getexp", TAKES_MASK | TAKES_ROUNDING),
    AVX512("getmant", "mask.getmant", TAKES_INTERVAL | TAKES_MASK | TAKES_ROUNDING),
    AVX512("rsqrt", "rsqrt14", TAKES_MASK),
    AVX512("rcp", "rcp14", TAKES_MASK),
    {"rsqrt", ISA_AVX2, "llvm.x86.avx.rsqrt.ps.256", NULL, 0},
    {"rsqrt", ISA_SSE42, "llvm.x86.sse.rsqrt.ps", NULL, 0},
    SLEEF_X86_ENTRIES(SLEEF) SLEEF_ARM_ENTRIES(SLEEF)};

static const unsigned register_bytes[] = {
    [ISA_SSE42] = 16, [ISA_AVX2] = 32, [ISA_AVX512] = 64, [ISA_NEON] = 16};

static const struct lowering *find_lowering(const char *name, enum isa isa)
{
    size_t length = strcspn(name, "_");
    for (size_t i = 0; i < sizeof lowerings / sizeof *lowerings; i++)
        if (lowerings[i].isa == isa && strlen(lowerings[i].name) == length &&
            strncmp(lowerings[i].name, name, length) == 0)
            return &lowerings[i];
    return NULL;
}

static LLVMValueRef integer(struct unit *unit, unsigned value)
{
    return LLVMConstInt(LLVMInt32TypeInContext(unit->context), value, false);
}

/* `count` lanes of two equal vectors, from `first` on, starting over when they run out. */
static LLVMValueRef take_lanes(struct unit *unit, LLVMValueRef low, LLVMValueRef high, unsigned first,
                               unsigned count)
{
    unsigned available = ir_element_count(LLVMTypeOf(low)) * (high ? 2 : 1);
    if (!high && count == available)
        return low;
    LLVMValueRef indices[MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        indices[i] = integer(unit, (first + i) % available);
    return LLVMBuildShuffleVector(unit->builder, low, high ? high : LLVMGetPoison(LLVMTypeOf(low)),
                                  LLVMConstVector(indices, count), "");
}

static LLVMValueRef as_vector(struct unit *unit, LLVMValueRef value)
{
    if (ir_is_vector(LLVMTypeOf(value)))
        return value;
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), 1));
    return LLVMBuildInsertElement(unit->builder, empty, value, integer(unit, 0), "");
}

/* One call on its way to be lowered. */
struct site {
    LLVMValueRef call;
    const char *callee;
    unsigned takes, register_lanes;
};

static LLVMValueRef build_register(struct unit *unit, const struct site *site, unsigned first)
{
    LLVMValueRef arguments[MOST_OPERANDS + 4];
    unsigned count = 0;
    for (; count < LLVMGetNumArgOperands(site->call); count++)
        arguments[count] = take_lanes(unit, as_vector(unit, LLVMGetOperand(site->call, count)), NULL, first,
                                      site->register_lanes);
    LLVMTypeRef type = LLVMVectorType(ir_element_type(LLVMTypeOf(site->call)), site->register_lanes);
    if (site->takes & TAKES_INTERVAL)
        arguments[count++] = integer(unit, THREE_QUARTERS_UP_OR_NAN);
    if (site->takes & TAKES_MASK) {
        arguments[count++] = LLVMConstNull(type);
        arguments[count++] = LLVMConstAllOnes(LLVMIntTypeInContext(unit->context, site->register_lanes));
    }
    if (site->takes & TAKES_ROUNDING)
        arguments[count++] = integer(unit, CURRENT_ROUNDING);
    LLVMValueRef result = ir_build_call(unit->builder, site->callee, type, arguments, count);
    /* Like the primitive, SLEEF touches no memory that the kernel could see. */
    ir_add_attribute(LLVMGetCalledValue(result), LLVMAttributeFunctionIndex, "memory", 0);
    return result;
}

/* The result for `count` lanes, which fill a whole number of registers. */
static LLVMValueRef build_registers(struct unit *unit, const struct site *site, unsigned first,
                                    unsigned count)
{
    if (count <= site->register_lanes)
        return build_register(unit, site, first);
    LLVMValueRef low = build_registers(unit, site, first, count / 2);
    LLVMValueRef high = build_registers(unit, site, first + count / 2, count / 2);
    return take_lanes(unit, low, high, 0, count);
}

static bool lower_call(struct unit *unit, LLVMValueRef call)
{
    enum isa isa = unit->request->target.isa;
    LLVMTypeRef type = LLVMTypeOf(call);
    bool is_double = LLVMGetTypeKind(ir_element_type(type)) == LLVMDoubleTypeKind;
    const struct lowering *lowering = find_lowering(ir_callee_name(call) + strlen(PREFIX), isa);
    if (!lowering || (is_double && !lowering->for_double))
        return unit_fail(unit, "this instruction set has no form of '%s'", ir_callee_name(call));

    struct site site = {call, is_double ? lowering->for_double : lowering->for_float, lowering->takes,
                        register_bytes[isa] / (is_double ? sizeof(double) : sizeof(float))};
    unsigned lanes = ir_element_count(type);
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMValueRef result = build_registers(unit, &site, 0, lanes);
    ir_replace(call, ir_is_vector(type)
                         ? take_lanes(unit, result, NULL, 0, lanes)
                         : LLVMBuildExtractElement(unit->builder, result, integer(unit, 0), ""));
    return true;
}

bool lower_lanewise(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        if (strncmp(ir_name(function), PREFIX, strlen(PREFIX)) != 0)
            continue;
        while (LLVMGetFirstUse(function))
            if (!lower_call(unit, LLVMGetUser(LLVMGetFirstUse(function))))
                return false;
        LLVMDeleteFunction(function);
    }
    return true;
}
