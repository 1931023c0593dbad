/* Conversions between numbers, pointers and address spaces. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"
#include "compiler/support/emit.h"
#include <llvm-c/Target.h>

static bool holds_numbers(LLVMTypeRef type)
{
    return ir_is_integer(ir_element_type(type)) || is_float(ir_element_type(type));
}

static bool can_cast(LLVMTypeRef from, LLVMTypeRef to)
{
    if (ir_is_pointer(from) || ir_is_pointer(to))
        return (ir_is_pointer(from) || ir_is_integer(from)) && (ir_is_pointer(to) || ir_is_integer(to));
    return holds_numbers(from) && holds_numbers(to) && ir_element_count(from) == ir_element_count(to);
}

static LLVMValueRef cast(struct reader *reader, LLVMValueRef value, bool from_signed, LLVMTypeRef type,
                         bool to_signed)
{
    if (!can_cast(LLVMTypeOf(value), type))
        reject(reader, "the operand cannot be converted to this type");
    return LLVMBuildCast(reader->builder, LLVMGetCastOpcode(value, from_signed, type, to_signed), value, type,
                         "");
}

/* What lower/conversions.h defines, in steps that fold. */
static LLVMValueRef constant_to_integer(struct reader *reader, LLVMValueRef real, LLVMTypeRef type,
                                        bool is_signed)
{
    require(reader, ir_is_integer(ir_element_type(type)));
    LLVMBuilderRef builder = reader->builder;
    unsigned width = LLVMGetIntTypeWidth(ir_element_type(type));
    is_signed |= width < 32;
    width = width < 32 ? 32 : width;
    LLVMTypeRef whole = shaped_like(integer_type(reader, width), type);
    uint64_t most = UINT64_MAX >> (64 - width + is_signed);
    double end = (double)most + 1;
    LLVMValueRef result = cast(reader, real, true, whole, is_signed);
    LLVMValueRef is_high =
        LLVMBuildFCmp(builder, LLVMRealOGE, real, LLVMConstReal(LLVMTypeOf(real), end), "");
    LLVMValueRef is_low =
        LLVMBuildFCmp(builder, LLVMRealOLE, real, LLVMConstReal(LLVMTypeOf(real), is_signed ? -end : 0), "");
    result = LLVMBuildSelect(builder, is_high, ir_integer(whole, most), result, "");
    result = LLVMBuildSelect(builder, is_low, ir_integer(whole, ~most), result, "");
    result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, real, real, ""),
                             LLVMConstNull(whole), result, "");
    return LLVMBuildTrunc(builder, result, type, "");
}

/* One instruction will do, unless it is to saturate or round in a way of its own. */
static LLVMValueRef convert_number(struct reader *reader, bool from_signed, bool to_signed, bool saturates)
{
    struct value operand = value_at(reader, 0);
    LLVMTypeRef type = result_type(reader);
    SpvOp opcode = reader->current->opcode;
    bool from_float = opcode == SpvOpConvertFToU || opcode == SpvOpConvertFToS || opcode == SpvOpFConvert;
    bool to_float = opcode == SpvOpConvertUToF || opcode == SpvOpConvertSToF || opcode == SpvOpFConvert;
    require(reader, is_float(ir_element_type(LLVMTypeOf(operand.llvm))) == from_float &&
                        is_float(ir_element_type(type)) == to_float);
    const uint32_t *rounding = find_decoration(reader, reader->current->result, SpvDecorationFPRoundingMode);
    saturates |= find_decoration(reader, reader->current->result, SpvDecorationSaturatedConversion) != NULL;
    if (!rounding && !saturates && from_float && !to_float && !reader->function)
        return constant_to_integer(reader, operand.llvm, type, to_signed);
    if (!rounding && !saturates)
        return cast(reader, from_float && !to_float ? unfolded(reader, operand.llvm) : operand.llvm,
                    from_signed, type, to_signed);
    const char *name =
        job_format(reader->job, "convert_%s%s%s", number_type_name(reader, type, to_signed),
                   saturates ? "_sat" : "", rounding ? rounding_suffix(reader, *rounding) : "");
    return call_builtin(reader, name, from_signed ? "s" : "u", type, &operand, 1);
}

static LLVMValueRef reinterpret(struct reader *reader)
{
    LLVMValueRef value = llvm_at(reader, 0);
    LLVMTypeRef type = result_type(reader);
    LLVMTypeRef address = integer_type(reader, 64);
    if (ir_is_pointer(LLVMTypeOf(value)) && ir_is_pointer(type))
        return cast(reader, value, false, type, false);
    if (ir_is_pointer(LLVMTypeOf(value)))
        value = cast(reader, value, false, address, false);
    LLVMTypeRef bits = ir_is_pointer(type) ? address : type;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(reader->module);
    if (!holds_numbers(LLVMTypeOf(value)) || !holds_numbers(bits) ||
        LLVMSizeOfTypeInBits(layout, LLVMTypeOf(value)) != LLVMSizeOfTypeInBits(layout, bits))
        reject(reader, "the types differ in size");
    value = LLVMBuildBitCast(reader->builder, value, bits, "");
    return ir_is_pointer(type) ? cast(reader, value, false, type, false) : value;
}

/* Null if the pointer lies elsewhere. */
static LLVMValueRef narrow_pointer(struct reader *reader, enum address_space space)
{
    static const char *const names[] = {
        [SPACE_PRIVATE] = "__to_private", [SPACE_GLOBAL] = "__to_global", [SPACE_LOCAL] = "__to_local"};
    LLVMValueRef pointer = in_space(reader, llvm_at(reader, 0), SPACE_GENERIC);
    if (space > SPACE_LOCAL || !names[space])
        reject(reader, "a generic pointer cannot lie in this storage class");
    return call_plain(reader, names[space], LLVMPointerTypeInContext(reader->context, space), &pointer, 1);
}

static LLVMValueRef pointer_semantics(struct reader *reader)
{
    LLVMValueRef is_local = LLVMBuildIsNotNull(reader->builder, narrow_pointer(reader, SPACE_LOCAL), "");
    return LLVMBuildSelect(reader->builder, is_local,
                           integer(reader, 32, SpvMemorySemanticsWorkgroupMemoryMask),
                           integer(reader, 32, SpvMemorySemanticsCrossWorkgroupMemoryMask), "");
}

LLVMValueRef translate_conversion(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpConvertFToU:
    case SpvOpConvertUToF:
    case SpvOpUConvert:
        return convert_number(reader, false, false, false);
    case SpvOpConvertFToS:
    case SpvOpConvertSToF:
    case SpvOpSConvert:
    case SpvOpFConvert:
        return convert_number(reader, true, true, false);
    case SpvOpSatConvertSToU:
        return convert_number(reader, true, false, true);
    case SpvOpSatConvertUToS:
        return convert_number(reader, false, true, true);
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpPtrCastToCrossWorkgroupINTEL:
    case SpvOpCrossWorkgroupCastToPtrINTEL:
        return cast(reader, llvm_at(reader, 0), false, result_type(reader), false);
    case SpvOpGenericCastToPtrExplicit:
        require(reader, ir_is_pointer(result_type(reader)));
        return narrow_pointer(reader, LLVMGetPointerAddressSpace(result_type(reader)));
    case SpvOpGenericPtrMemSemantics:
        return pointer_semantics(reader);
    case SpvOpBitcast:
        return reinterpret(reader);
    default:
        return NULL;
    }
}
