/* The shadows of computed values. Each is built just before the instruction that it describes. */
#include "abi/vector_operation.h"
#include "compiler/check/report.h"
#include "compiler/check/unset.h"
#include <string.h>

typedef LLVMValueRef shadow_function(struct unset_check *check, LLVMValueRef value);

struct open_phi {
    LLVMValueRef phi, shadow;
    shadow_function *shadow_of;
};

static bool is_aggregate(LLVMTypeRef type)
{
    return !ir_is_scalar(type) && !ir_is_vector(type);
}

static bool is_zero(LLVMValueRef value)
{
    return LLVMIsAConstant(value) && LLVMIsNull(value);
}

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

static LLVMValueRef build_maximum(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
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

/* ---- What both shadows do alike ---- */

static unsigned operand_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

static LLVMValueRef join_operands(struct unset_check *check, LLVMValueRef instruction)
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

static LLVMValueRef open_phi(struct unset_check *check, LLVMValueRef phi, LLVMTypeRef type,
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

/* The operand by which an instruction that only moves values chooses among them, or NULL. */
static LLVMValueRef chooser_of(LLVMValueRef instruction)
{
    if (LLVMIsASelectInst(instruction))
        return LLVMGetOperand(instruction, 0);
    if (LLVMIsAExtractElementInst(instruction) || ir_calls_prefix(instruction, CALL_SHUFFLE))
        return LLVMGetOperand(instruction, 1);
    return LLVMIsAInsertElementInst(instruction) ? LLVMGetOperand(instruction, 2) : NULL;
}

static bool only_moves(LLVMValueRef instruction)
{
    return chooser_of(instruction) || LLVMIsAShuffleVectorInst(instruction) || LLVMIsAFreezeInst(instruction);
}

/* The same primitive as `call`, on the unsigned type of the first argument. */
static LLVMValueRef call_across_lanes(struct unit *unit, LLVMValueRef call, LLVMValueRef *arguments)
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

/* Moves the shadows as the instruction moves the values. */
static LLVMValueRef move_shadows(struct unset_check *check, LLVMValueRef move, shadow_function *shadow_of)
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

/* ---- Bits ---- */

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

/* ---- Causes ---- */

/* Whether a component of the result may be set, though those of the operands are not. */
static bool may_drop_bits(LLVMValueRef value)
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

/* An integer times a set 0 is set. */
static LLVMValueRef cause_of_product(struct unset_check *check, LLVMValueRef product)
{
    LLVMBuilderRef builder = check->unit->builder;
    LLVMValueRef causes[] = {unset_cause_of(check, LLVMGetOperand(product, 0)),
                             unset_cause_of(check, LLVMGetOperand(product, 1))};
    LLVMValueRef cause = join_operands(check, product);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef cancels = LLVMBuildAnd(builder, LLVMBuildIsNull(builder, LLVMGetOperand(product, i), ""),
                                            LLVMBuildIsNull(builder, causes[i], ""), "");
        if (!is_zero(causes[1 - i]))
            cause = LLVMBuildSelect(builder, cancels, LLVMConstNull(LLVMTypeOf(cause)), cause, "");
    }
    return cause;
}

/* A reduction or a scan over a sub-group. */
static LLVMValueRef cause_of_fold(struct unset_check *check, LLVMValueRef fold)
{
    struct unit *unit = check->unit;
    LLVMValueRef arguments[] = {unset_cause_of(check, LLVMGetOperand(fold, 0)), ir_int32(unit->context, 0),
                                ir_int32(unit->context, VECTOR_UNSIGNED_MAX), LLVMGetOperand(fold, 3)};
    check_position(unit, fold);
    return call_across_lanes(unit, fold, arguments);
}

static LLVMValueRef cause_of_ballot(struct unset_check *check, LLVMValueRef ballot)
{
    LLVMValueRef bits = unset_bits_of(check, ballot), own = join_operands(check, ballot);
    return unset_blame(check->unit, bits,
                       build_maximum(check->unit, own, ir_int32(check->unit->context, CAUSE_UNKNOWN)));
}

static LLVMValueRef cause_of_start(struct unset_check *check, LLVMValueRef start)
{
    struct unit *unit = check->unit;
    LLVMValueRef cause = unset_cause_of_variable(check, LLVMGetOperand(start, 0));
    check_position(unit, start);
    LLVMValueRef mask =
        check_read_worker_field(unit, offsetof(struct worker_checks, private_unset), LLVMTypeOf(cause));
    return LLVMBuildAnd(unit->builder, mask, cause, "");
}

static LLVMValueRef build_cause(struct unset_check *check, LLVMValueRef value)
{
    if (LLVMIsAPHINode(value))
        return open_phi(check, value, unset_cause_type(LLVMTypeOf(value)), unset_cause_of);
    if (ir_calls(value, CALL_CHECK_UNSET))
        return cause_of_start(check, value);
    if (ir_calls_prefix(value, CALL_CHECK_WITH_CAUSE))
        return LLVMGetOperand(value, 1);
    if (only_moves(value)) {
        LLVMValueRef chooser = chooser_of(value) ? unset_cause_of(check, chooser_of(value)) : NULL;
        LLVMValueRef cause = move_shadows(check, value, unset_cause_of);
        return chooser ? unset_join(check->unit, cause, chooser) : cause;
    }
    if (is_cross_lane(value))
        return ir_calls(value, CALL_BALLOT) ? cause_of_ballot(check, value) : cause_of_fold(check, value);
    if (LLVMGetInstructionOpcode(value) == LLVMMul && !may_drop_bits(value))
        return cause_of_product(check, value);
    LLVMValueRef bits = may_drop_bits(value) ? unset_bits_of(check, value) : NULL;
    LLVMValueRef cause = join_operands(check, value);
    return bits ? unset_blame(check->unit, bits, cause) : cause;
}

static LLVMValueRef find_shadow(struct unset_check *check, struct map *shadows, LLVMValueRef value,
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

LLVMValueRef unset_bits_of(struct unset_check *check, LLVMValueRef value)
{
    return map_get(&check->suspects, value) ? find_shadow(check, &check->bits, value, build_bits)
                                            : LLVMConstNull(unset_bits_type(check->unit, LLVMTypeOf(value)));
}

LLVMValueRef unset_cause_of(struct unset_check *check, LLVMValueRef value)
{
    return map_get(&check->suspects, value) ? find_shadow(check, &check->causes, value, build_cause)
                                            : LLVMConstNull(unset_cause_type(LLVMTypeOf(value)));
}
