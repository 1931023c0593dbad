/* Finds what each integer of the kernel may be, as a fixed point, and then the pointer behind an address. */
#include "compiler/check/integers.h"
#include "compiler/check/report.h"

/* An integer has a set of these. DISTANCE says that it, or a term of it, may lead from one object to another.
 */
enum { NUMBER = 1, ADDRESS = 2, DISTANCE = 4 };

struct integers {
    struct unit *unit;
    struct map kinds, sources;
};

static bool is_word(LLVMValueRef value)
{
    return ir_is_integer(LLVMTypeOf(value)) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 64;
}

static unsigned kind_of(const struct integers *integers, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) ? (uintptr_t)map_get(&integers->kinds, value) : NUMBER;
}

static bool is_address(const struct integers *integers, LLVMValueRef value)
{
    return (kind_of(integers, value) & ~DISTANCE) == ADDRESS;
}

static bool is_low_mask(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && is_word(value) && LLVMConstIntGetZExtValue(value) <= UINT32_MAX;
}

static unsigned kind_of_operation(const struct integers *integers, LLVMValueRef operation)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    LLVMValueRef left = LLVMGetOperand(operation, 0), right = LLVMGetOperand(operation, 1);
    if (opcode == LLVMURem || opcode == LLVMSRem ||
        (opcode == LLVMAnd && (is_low_mask(left) || is_low_mask(right))))
        return NUMBER;
    unsigned a = kind_of(integers, left), b = kind_of(integers, right), kind = (a | b) & DISTANCE;
    bool commutes = opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
    if (b & NUMBER)
        kind |= a;
    if (a & NUMBER && b & ADDRESS)
        kind |= commutes || opcode == LLVMMul ? ADDRESS : NUMBER | DISTANCE;
    if (a & b & ADDRESS)
        kind |= NUMBER | DISTANCE;
    return kind;
}

static bool is_extremum(LLVMValueRef value)
{
    return ir_calls_prefix(value, "llvm.umin.") || ir_calls_prefix(value, "llvm.umax.") ||
           ir_calls_prefix(value, "llvm.smin.") || ir_calls_prefix(value, "llvm.smax.");
}

static unsigned compute_kind(const struct integers *integers, LLVMValueRef value)
{
    unsigned kind = 0;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMPtrToInt:
        return is_word(value) ? ADDRESS : NUMBER | DISTANCE;
    case LLVMPHI:
    case LLVMSelect:
    case LLVMFreeze:
        for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < LLVMGetNumOperands(value); i++)
            kind |= kind_of(integers, LLVMGetOperand(value, i));
        return kind;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
        return kind_of(integers, LLVMGetOperand(value, 0)) & ~NUMBER ? NUMBER | DISTANCE : NUMBER;
    case LLVMCall:
        return is_extremum(value)
                   ? kind_of(integers, LLVMGetOperand(value, 0)) | kind_of(integers, LLVMGetOperand(value, 1))
                   : NUMBER;
    default:
        if (LLVMIsABinaryOperator(value))
            return kind_of_operation(integers, value);
        return is_word(value) ? NUMBER | DISTANCE : NUMBER; /* such as one from memory */
    }
}

struct integers *integers_create(struct unit *unit)
{
    struct integers *integers = ARENA_NEW(unit->arena, struct integers, 1);
    *integers = (struct integers){unit, {.arena = unit->arena}, {.arena = unit->arena}};
    struct list pending = ir_instructions(unit->arena, unit->kernel);
    for (LLVMValueRef value = list_pop(&pending); value; value = list_pop(&pending)) {
        if (!ir_is_integer(LLVMTypeOf(value)))
            continue;
        uintptr_t old = kind_of(integers, value), kind = old | compute_kind(integers, value);
        if (kind == old)
            continue;
        map_put(&integers->kinds, value, (void *)kind); /* NOLINT(performance-no-int-to-ptr) */
        FOR_EACH_USE(use, value)
            list_push(&pending, LLVMGetUser(use));
    }
    return integers;
}

static LLVMValueRef build_source(struct integers *integers, LLVMValueRef address);

/* The ways into a choice may come from different address spaces. */
static LLVMValueRef build_generic_source(struct integers *integers, LLVMValueRef address, LLVMValueRef before)
{
    struct unit *unit = integers->unit;
    LLVMValueRef source = build_source(integers, address);
    check_position(unit, before);
    return LLVMBuildPointerCast(unit->builder, source, LLVMPointerTypeInContext(unit->context, SPACE_GENERIC),
                                "");
}

static LLVMValueRef build_phi(struct integers *integers, LLVMValueRef phi)
{
    struct unit *unit = integers->unit;
    check_position(unit, phi);
    LLVMValueRef source =
        LLVMBuildPhi(unit->builder, LLVMPointerTypeInContext(unit->context, SPACE_GENERIC), "");
    map_put(&integers->sources, phi, source);
    struct map ways = {.arena = unit->arena}; /* a switch may come several times from one block */
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef way = map_get(&ways, from)
                               ?: build_generic_source(integers, LLVMGetIncomingValue(phi, i),
                                                       LLVMGetBasicBlockTerminator(from));
        map_put(&ways, from, way);
        LLVMAddIncoming(source, &way, &from, 1);
    }
    return source;
}

static LLVMValueRef build_source(struct integers *integers, LLVMValueRef address)
{
    while (LLVMIsABinaryOperator(address) || LLVMIsAFreezeInst(address))
        address = LLVMGetOperand(address, !is_address(integers, LLVMGetOperand(address, 0)));
    if (LLVMIsAPtrToIntInst(address))
        return LLVMGetOperand(address, 0);
    if (map_get(&integers->sources, address))
        return map_get(&integers->sources, address);
    if (LLVMIsAPHINode(address))
        return build_phi(integers, address);
    LLVMBuilderRef builder = integers->unit->builder;
    bool is_select = LLVMIsASelectInst(address);
    LLVMValueRef a = build_generic_source(integers, LLVMGetOperand(address, is_select), address);
    LLVMValueRef b = build_generic_source(integers, LLVMGetOperand(address, is_select + 1), address);
    LLVMValueRef condition = LLVMGetOperand(address, 0);
    if (!is_select) { /* a copy, since the source must come before the address */
        LLVMValueRef result = LLVMInstructionClone(address);
        LLVMInsertIntoBuilder(builder, result);
        condition = LLVMBuildICmp(builder, LLVMIntEQ, result, condition, "");
    }
    LLVMValueRef source = LLVMBuildSelect(builder, condition, a, b, "");
    map_put(&integers->sources, address, source);
    return source;
}

struct integer_source source_of_integer(struct integers *integers, LLVMValueRef integer)
{
    if (!is_address(integers, integer))
        return (struct integer_source){0};
    return (struct integer_source){build_source(integers, integer), kind_of(integers, integer) & DISTANCE};
}
