/* What the two shadows of a computed value have in common. Each is built just before the instruction that it
 * describes. */
#include "compiler/check/unset_values.h"
#include "compiler/check/report.h"
#include <string.h>

struct open_phi {
    LLVMValueRef phi, shadow;
    shadow_function *shadow_of;
};

LLVMTypeRef unset_bits_type(const struct unit *unit, LLVMTypeRef type)
{
    if (ir_is_vector(type))
        return LLVMVectorType(unset_bits_type(unit, LLVMGetElementType(type)), LLVMGetVectorSize(type));
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType2(unset_bits_type(unit, LLVMGetElementType(type)), LLVMGetArrayLength2(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return LLVMIntTypeInContext(unit->context, LLVMSizeOfTypeInBits(unit->layout, type));
    unsigned count = LLVMCountStructElementTypes(type);
    LLVMTypeRef *members = ARENA_NEW(unit->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        members[i] = unset_bits_type(unit, LLVMStructGetTypeAtIndex(type, i));
    return LLVMStructTypeInContext(unit->context, members, count, LLVMIsPackedStruct(type));
}

LLVMTypeRef unset_cause_type(LLVMTypeRef type)
{
    LLVMTypeRef number = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    return ir_is_vector(type) ? LLVMVectorType(number, LLVMGetVectorSize(type)) : number;
}

LLVMValueRef build_maximum(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    if (is_zero(a) || is_zero(b) || a == b)
        return is_zero(a) ? b : a;
    return ir_build_intrinsic(unit->builder, "llvm.umax", LLVMTypeOf(a), (LLVMValueRef[]){a, b}, 2);
}

/* Between different numbers of components, each depends on all. */
static LLVMValueRef fit_cause(struct unit *unit, LLVMValueRef cause, LLVMTypeRef type)
{
    LLVMTypeRef from = LLVMTypeOf(cause), to = unset_cause_type(type);
    if (from == to || is_zero(cause))
        return from == to ? cause : LLVMConstNull(to);
    LLVMValueRef any = ir_is_vector(from) ? ir_int32(unit->context, 0) : cause, all = LLVMConstNull(to);
    for (unsigned i = 0; ir_is_vector(from) && i < LLVMGetVectorSize(from); i++)
        any = build_maximum(unit, any,
                            LLVMBuildExtractElement(unit->builder, cause, ir_int32(unit->context, i), ""));
    for (unsigned i = 0; ir_is_vector(to) && i < LLVMGetVectorSize(to); i++)
        all = LLVMBuildInsertElement(unit->builder, all, any, ir_int32(unit->context, i), "");
    return ir_is_vector(to) ? all : any;
}

LLVMValueRef unset_join(struct unit *unit, LLVMValueRef cause, LLVMValueRef other)
{
    return build_maximum(unit, cause, fit_cause(unit, other, LLVMTypeOf(cause)));
}

LLVMValueRef unset_spread(struct unit *unit, LLVMValueRef cause, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef bits = LLVMConstNull(unset_bits_type(unit, type));
    if (!is_aggregate(type))
        return LLVMBuildSExtOrBitCast(builder, LLVMBuildIsNotNull(builder, fit_cause(unit, cause, type), ""),
                                      LLVMTypeOf(bits), "");
    for (unsigned i = 0; !is_zero(cause) && LLVMGetAggregateElement(LLVMConstNull(type), i); i++) {
        LLVMTypeRef member = LLVMTypeOf(LLVMGetAggregateElement(LLVMConstNull(type), i));
        bits = LLVMBuildInsertValue(builder, bits, unset_spread(unit, cause, member), i, "");
    }
    return bits;
}

LLVMValueRef unset_blame(struct unit *unit, LLVMValueRef bits, LLVMValueRef cause)
{
    cause = fit_cause(unit, cause, LLVMTypeOf(bits));
    if (is_aggregate(LLVMTypeOf(bits)))
        return cause;
    return LLVMBuildSelect(unit->builder, LLVMBuildIsNotNull(unit->builder, bits, ""), cause,
                           LLVMConstNull(LLVMTypeOf(cause)), "");
}

unsigned operand_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

LLVMValueRef join_operands(struct unset_check *check, LLVMValueRef instruction)
{
    LLVMValueRef cause = LLVMConstNull(unset_cause_type(LLVMTypeOf(instruction)));
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!map_get(&check->suspects, operand))
            continue;
        LLVMValueRef other = unset_cause_of(check, operand);
        check_position(check->unit, instruction);
        cause = unset_join(check->unit, cause, other);
    }
    check_position(check->unit, instruction);
    return cause;
}

LLVMValueRef open_phi(struct unset_check *check, LLVMValueRef phi, LLVMTypeRef type,
                      shadow_function *shadow_of)
{
    struct open_phi *open = ARENA_NEW(check->unit->arena, struct open_phi, 1);
    check_position(check->unit, phi);
    *open = (struct open_phi){phi, LLVMBuildPhi(check->unit->builder, type, ""), shadow_of};
    list_push(&check->open_phis, open);
    return open->shadow;
}

/* Blocks may be split until the last shadow is built, so the edges are added after that. */
void unset_close_phis(struct unset_check *check)
{
    for (unsigned i = 0; i < check->open_phis.count; i++) {
        const struct open_phi *open = check->open_phis.items[i];
        for (unsigned k = 0; k < LLVMCountIncoming(open->phi); k++)
            open->shadow_of(check, LLVMGetIncomingValue(open->phi, k));
    }
    for (const struct open_phi *open; (open = list_pop(&check->open_phis));)
        for (unsigned k = 0; k < LLVMCountIncoming(open->phi); k++) {
            LLVMValueRef shadow = open->shadow_of(check, LLVMGetIncomingValue(open->phi, k));
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(open->phi, k);
            LLVMAddIncoming(open->shadow, &shadow, &from, 1);
        }
}

LLVMValueRef chooser_of(LLVMValueRef instruction)
{
    if (LLVMIsASelectInst(instruction))
        return LLVMGetOperand(instruction, 0);
    if (LLVMIsAExtractElementInst(instruction) || ir_calls_prefix(instruction, CALL_SHUFFLE))
        return LLVMGetOperand(instruction, 1);
    return LLVMIsAInsertElementInst(instruction) ? LLVMGetOperand(instruction, 2) : NULL;
}

bool only_moves(LLVMValueRef instruction)
{
    return chooser_of(instruction) || LLVMIsAShuffleVectorInst(instruction) || LLVMIsAFreezeInst(instruction);
}

LLVMValueRef call_across_lanes(struct unit *unit, LLVMValueRef call, LLVMValueRef *arguments)
{
    static const char *const types[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    const char *name = ir_callee_name(call);
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    name = job_format(unit->job, "%.*s_%s", (int)(strrchr(name, '_') - name), name,
                      types[LLVMGetIntTypeWidth(type) / 8]);
    LLVMValueRef result = ir_build_call(unit->builder, name, type, arguments, operand_count(call));
    ir_add_attribute(LLVMGetCalledValue(result), LLVMAttributeFunctionIndex, "convergent", 0);
    ir_add_attribute(LLVMGetCalledValue(result), LLVMAttributeFunctionIndex, "nounwind", 0);
    return result;
}

static LLVMValueRef build_shuffle(struct unit *unit, LLVMValueRef shuffle, LLVMValueRef a, LLVMValueRef b)
{
    unsigned count = LLVMGetNumMaskElements(shuffle);
    LLVMValueRef sources[count];
    for (unsigned i = 0; i < count; i++) {
        int source = LLVMGetMaskValue(shuffle, i);
        sources[i] = ir_int32(unit->context, source == LLVMGetUndefMaskElem() ? 0 : source);
    }
    return LLVMBuildShuffleVector(unit->builder, a, b, LLVMConstVector(sources, count), "");
}

LLVMValueRef move_shadows(struct unset_check *check, LLVMValueRef move, shadow_function *shadow_of)
{
    struct unit *unit = check->unit;
    LLVMValueRef chooser = chooser_of(move);
    unsigned first = LLVMIsASelectInst(move) ? 1 : 0;
    bool has_second = operand_count(move) > (chooser ? 2 : 1);
    LLVMValueRef a = shadow_of(check, LLVMGetOperand(move, first));
    LLVMValueRef b = has_second ? shadow_of(check, LLVMGetOperand(move, first + 1)) : NULL;
    check_position(unit, move);
    switch (LLVMGetInstructionOpcode(move)) {
    case LLVMSelect:
        return LLVMBuildSelect(unit->builder, chooser, a, b, "");
    case LLVMExtractElement:
        return LLVMBuildExtractElement(unit->builder, a, chooser, "");
    case LLVMInsertElement:
        return LLVMBuildInsertElement(unit->builder, a, b, chooser, "");
    case LLVMShuffleVector:
        return build_shuffle(unit, move, a, b);
    case LLVMCall:
        return call_across_lanes(unit, move, (LLVMValueRef[]){a, chooser});
    default:
        return a;
    }
}

LLVMValueRef find_shadow(struct unset_check *check, struct map *shadows, LLVMValueRef value,
                         shadow_function *build)
{
    if (!map_get(shadows, value)) {
        if (LLVMIsALoadInst(value))
            unset_follow_load(check, map_get(&check->reads, value));
        else if (map_get(&check->reads, value))
            unset_follow_write(check, map_get(&check->reads, value));
        else
            map_put(shadows, value, build(check, value));
    }
    return map_get(shadows, value);
}
