/* Without mask registers, the back end packs a vector of bits into small integers wherever it crosses
 * blocks, and unpacks it again. This keeps masks as the words that comparisons give and blends take.
 *
 *     m = phi <8 x i1>              w = phi <8 x i32>
 *     select (and m, c), a, b  ->   select (icmp slt (and w, sext c), 0), a, b
 *
 * It runs last, since LLVM's combiner would undo it.
 *
 * Leaves: no phi of masks, and no logic on them, unless the target has mask registers.
 * Precondition: none. Each word is all ones or all zeros, and a select's arms are frozen. */
#include "compiler/bridge/analysis.h"
#include "compiler/codegen/passes.h"
#include "compiler/support/emit.h"
#include "compiler/vectorize/wide/lanes.h"

static bool is_mask(const struct unit *unit, LLVMValueRef value)
{
    return LLVMTypeOf(value) == LLVMVectorType(LLVMInt1TypeInContext(unit->context), unit->code.lanes);
}

static bool is_logic(const struct unit *unit, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool is_bitwise = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMFreeze;
    bool picks = opcode == LLVMSelect || opcode == LLVMShuffleVector;
    return is_mask(unit, instruction) &&
           (is_bitwise || (picks && is_mask(unit, LLVMGetOperand(instruction, 0))));
}

static LLVMTypeRef words_type(const struct unit *unit)
{
    return LLVMVectorType(LLVMInt32TypeInContext(unit->context), unit->code.lanes);
}

static LLVMValueRef words_of(struct unit *unit, const struct map *words, LLVMValueRef mask)
{
    return LLVMIsAInstruction(mask) ? map_get(words, mask)
                                    : LLVMBuildSExt(unit->builder, mask, words_type(unit), "");
}

static LLVMValueRef build_logic(struct unit *unit, const struct map *words, LLVMValueRef logic)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef first = words_of(unit, words, LLVMGetOperand(logic, 0));
    if (LLVMIsAFreezeInst(logic))
        return LLVMBuildFreeze(builder, first, "");
    LLVMValueRef second = words_of(unit, words, LLVMGetOperand(logic, 1));
    if (LLVMIsAShuffleVectorInst(logic)) {
        int sources[MAX_LANES];
        for (unsigned lane = 0; lane < unit->code.lanes; lane++)
            sources[lane] = LLVMGetMaskValue(logic, lane);
        return lanes_shuffle(builder, first, second, sources, unit->code.lanes);
    }
    if (!LLVMIsASelectInst(logic))
        return LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(logic), first, second, "");
    LLVMValueRef third = words_of(unit, words, LLVMGetOperand(logic, 2));
    second = LLVMBuildAnd(builder, first, LLVMBuildFreeze(builder, second, ""), "");
    third = LLVMBuildAnd(builder, LLVMBuildNot(builder, first, ""), LLVMBuildFreeze(builder, third, ""), "");
    return LLVMBuildOr(builder, second, third, "");
}

static void narrow_operands(struct unit *unit, const struct map *words, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef mask = LLVMGetOperand(user, i);
        LLVMValueRef wide = map_get(words, mask);
        if (wide && (LLVMIsAPHINode(mask) || is_logic(unit, mask) ||
                     LLVMGetInstructionParent(mask) != LLVMGetInstructionParent(user)))
            LLVMSetOperand(
                user, i, LLVMBuildICmp(unit->builder, LLVMIntSLT, wide, LLVMConstNull(words_type(unit)), ""));
    }
}

static void rewrite(struct unit *unit, struct map *words, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    if (LLVMIsAPHINode(instruction)) {
        if (is_mask(unit, instruction))
            map_put(words, instruction, LLVMBuildPhi(unit->builder, words_type(unit), ""));
    } else if (is_logic(unit, instruction)) {
        map_put(words, instruction, build_logic(unit, words, instruction));
    } else {
        narrow_operands(unit, words, instruction);
        if (!is_mask(unit, instruction))
            return;
        LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(instruction));
        map_put(words, instruction, LLVMBuildSExt(unit->builder, instruction, words_type(unit), ""));
    }
}

static void connect_phi(struct unit *unit, const struct map *words, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMPositionBuilderBefore(unit->builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef incoming = words_of(unit, words, LLVMGetIncomingValue(phi, i));
        LLVMAddIncoming(map_get(words, phi), &incoming, &from, 1);
    }
}

/* Needs every block to be reachable. */
static void widen_in_function(struct unit *unit, LLVMValueRef function)
{
    struct block_facts *order = ARENA_NEW(unit->arena, struct block_facts, LLVMCountBasicBlocks(function));
    struct map words = {.arena = unit->arena};
    unsigned count = bridge_describe_blocks(function, order);
    for (unsigned i = 0; i < count; i++)
        FOR_EACH_INSTRUCTION(instruction, order[i].block)
            rewrite(unit, &words, instruction);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_PHI(phi, block)
            if (is_mask(unit, phi))
                connect_phi(unit, &words, phi);
}

bool widen_masks(struct unit *unit)
{
    if (unit_isa(unit)->has_mask_registers || unit->code.lanes == 1)
        return true;
    if (!unit_run_passes(unit, "function(unreachableblockelim)"))
        return false;
    FOR_EACH_FUNCTION(function, unit->module)
        if (!LLVMIsDeclaration(function))
            widen_in_function(unit, function);
    return unit_run_passes(unit, "function(adce)");
}
