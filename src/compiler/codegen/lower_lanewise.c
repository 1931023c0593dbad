/* Maps the library's lanewise primitives (builtins/target.h) to instructions and to SLEEF.
 *
 * Needs:  calls to __weft_lanewise_NAME_TYPE on scalars, or to __weft_lanewise_NAME_TYPE.vLANES.
 * Leaves: none but CALL_FLUSH. Operands are cut or padded to whole registers. Scalars take the same way, so a
 * lane's bits never depend on the width.
 *
 *   %y = call <16 x double> @__weft_lanewise_sleef_tgamma_u10_double.v16(%x)
 * becomes
 *   %low  = call <8 x double> @Sleef_finz_tgammad8_u10avx512f(the low half of %x)
 *   %high = call <8 x double> @Sleef_finz_tgammad8_u10avx512f(the high half of %x)
 *   %y    = shufflevector %low, %high */
#include "compiler/codegen/passes.h"
#include "compiler/support/emit.h"
#include <stdio.h>
#include <string.h>

enum { MOST_OPERANDS = 2 };

/* One call on its way to be lowered. */
struct site {
    LLVMValueRef call;
    LLVMTypeRef register_type;
    const char *callee; /* NULL if the target has no such form */
    unsigned takes, mode;
};

static struct site describe_site(struct unit *unit, LLVMValueRef call)
{
    const struct isa *isa = unit_isa(unit);
    LLVMTypeRef element = ir_element_type(LLVMTypeOf(call));
    bool is_double = LLVMGetTypeKind(element) == LLVMDoubleTypeKind;
    LLVMTypeRef operand = ir_element_type(LLVMTypeOf(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)));
    bool is_wide = is_double || LLVMStoreSizeOfType(unit->layout, operand) == sizeof(double);
    unsigned lanes = isa->register_bytes / (is_wide ? sizeof(double) : sizeof(float));
    struct site site = {.call = call, .register_type = LLVMVectorType(element, lanes)};

    char function[16], accuracy[4];
    if (isa->sleef_family && sscanf(ir_callee_name(call), CALL_SLEEF "%15[a-z]_%3s", function, accuracy) == 2)
        site.callee = job_format(unit->job, "Sleef_%s_%s%c%u_%s%s", isa->sleef_family, function,
                                 is_double ? 'd' : 'f', lanes, accuracy, isa->sleef_suffix);
    const char *name = ir_callee_name(call) + strlen(CALL_LANEWISE);
    for (const struct lanewise_instruction *entry = isa->instructions; entry && entry->stem; entry++) {
        if (has_prefix(name, entry->stem)) {
            site.callee = is_double ? entry->for_double : entry->for_float;
            site.takes = entry->takes;
            site.mode = entry->mode;
        }
    }
    return site;
}

static unsigned rounding_in_name(const struct isa *isa, const char *name)
{
    return strstr(name, "_rtn_")   ? isa->roundings.downward
           : strstr(name, "_rtp_") ? isa->roundings.upward
           : strstr(name, "_rtz_") ? isa->roundings.toward_zero
                                   : isa->roundings.current;
}

/* `count` lanes of two equal vectors, from `first` on, starting over when they run out. */
static LLVMValueRef take_lanes(struct unit *unit, LLVMValueRef low, LLVMValueRef high, unsigned first,
                               unsigned count)
{
    unsigned available = ir_element_count(LLVMTypeOf(low)) * (high ? 2 : 1);
    if (!high && count == available)
        return low;
    LLVMValueRef indices[MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        indices[i] = ir_int32(unit->context, (first + i) % available);
    return LLVMBuildShuffleVector(unit->builder, low, high ? high : LLVMGetPoison(LLVMTypeOf(low)),
                                  LLVMConstVector(indices, count), "");
}

static LLVMValueRef as_vector(struct unit *unit, LLVMValueRef value)
{
    if (ir_is_vector(LLVMTypeOf(value)))
        return value;
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), 1));
    return LLVMBuildInsertElement(unit->builder, empty, value, ir_int32(unit->context, 0), "");
}

static LLVMValueRef load_half_table(struct unit *unit, const struct site *site, unsigned half)
{
    LLVMValueRef table = LLVMGetOperand(site->call, 0);
    LLVMValueRef start = LLVMBuildGEP2(unit->builder, site->register_type, table,
                                       &(LLVMValueRef){ir_int32(unit->context, half)}, 1, "");
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, site->register_type, start, "");
    LLVMSetAlignment(load, sizeof(float));
    return load;
}

static LLVMValueRef build_register(struct unit *unit, const struct site *site, unsigned first)
{
    LLVMValueRef arguments[MOST_OPERANDS + 4] = {0};
    unsigned count = 0, lanes = LLVMGetVectorSize(site->register_type);
    for (; count < LLVMGetNumArgOperands(site->call); count++)
        arguments[count] =
            take_lanes(unit, as_vector(unit, LLVMGetOperand(site->call, count)), NULL, first, lanes);
    if (site->takes & TAKES_TABLE) {
        arguments[count++] = load_half_table(unit, site, 1);
        arguments[0] = load_half_table(unit, site, 0);
    }
    if (site->mode)
        arguments[count++] = ir_int32(unit->context, site->mode);
    if (site->takes & TAKES_MASK) {
        arguments[count++] = LLVMConstNull(site->register_type);
        arguments[count++] = LLVMConstAllOnes(LLVMIntTypeInContext(unit->context, lanes));
    }
    if (site->takes & TAKES_ROUNDING)
        arguments[count++] =
            ir_int32(unit->context, rounding_in_name(unit_isa(unit), ir_callee_name(site->call)));
    LLVMValueRef result = ir_build_call(unit->builder, site->callee, site->register_type, arguments, count);
    /* Like the primitive, SLEEF touches no memory that the kernel could see. */
    ir_add_attribute(LLVMGetCalledValue(result), LLVMAttributeFunctionIndex, "memory", 0);
    return result;
}

/* The result for `count` lanes, which fill a whole number of registers. */
static LLVMValueRef build_registers(struct unit *unit, const struct site *site, unsigned first,
                                    unsigned count)
{
    if (count <= LLVMGetVectorSize(site->register_type))
        return build_register(unit, site, first);
    LLVMValueRef low = build_registers(unit, site, first, count / 2);
    LLVMValueRef high = build_registers(unit, site, first + count / 2, count / 2);
    return take_lanes(unit, low, high, 0, count);
}

static bool lower_call(struct unit *unit, LLVMValueRef call)
{
    struct site site = describe_site(unit, call);
    if (!site.callee)
        return unit_fail(unit, "this instruction set has no form of '%s'", ir_callee_name(call));
    LLVMTypeRef type = LLVMTypeOf(call);
    unsigned lanes = ir_element_count(type);
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMValueRef result = build_registers(unit, &site, 0, lanes);
    ir_replace(call, ir_is_vector(type)
                         ? take_lanes(unit, result, NULL, 0, lanes)
                         : LLVMBuildExtractElement(unit->builder, result, ir_int32(unit->context, 0), ""));
    return true;
}

bool lower_lanewise(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        if (!has_prefix(ir_name(function), CALL_LANEWISE) || has_prefix(ir_name(function), CALL_FLUSH))
            continue;
        while (LLVMGetFirstUse(function))
            if (!lower_call(unit, LLVMGetUser(LLVMGetFirstUse(function))))
                return false;
        LLVMDeleteFunction(function);
    }
    return true;
}
