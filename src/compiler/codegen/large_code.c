/* Keeps the back end's time linear on generated kernels. Its work on a block, and on a function's pool of
 * constants, grows with the square of their size. So long blocks are cut, and where a kernel has many
 * constants they are loaded from a table.
 *
 * Needs: to follow LLVM's optimizations, which would fold the loads again.
 * Precondition: none, since the same values are computed in the same order. */
#include "compiler/bridge/edit.h"
#include "compiler/codegen/passes.h"
#include "compiler/vectorize/wide/lanes.h"

enum { MAX_BLOCK_LENGTH = 1500, CUT_BLOCK_LENGTH = 500, MAX_POOLED_CONSTANTS = 256 };

/* The scalar that an operand would take from the pool, or NULL. Shifts and divisions need theirs in sight. */
static LLVMValueRef pooled_scalar(LLVMValueRef instruction, unsigned index)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    bool takes_any_value = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMXor ||
                           opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMFAdd ||
                           opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv ||
                           LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
                           ir_calls_prefix(instruction, "llvm.fma.");
    if (!takes_any_value || !LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand) || LLVMIsNull(operand))
        return NULL;
    if (!ir_is_vector(LLVMTypeOf(operand)))
        return LLVMIsAConstantFP(operand);
    LLVMValueRef scalar = LLVMGetAggregateElement(operand, 0);
    for (unsigned i = 1; scalar && i < LLVMGetVectorSize(LLVMTypeOf(operand)); i++)
        if (LLVMGetAggregateElement(operand, i) != scalar)
            return NULL;
    bool is_word = LLVMIsAConstantInt(scalar) && LLVMGetIntTypeWidth(LLVMTypeOf(scalar)) >= 8 &&
                   LLVMConstIntGetSExtValue(scalar) != -1;
    return is_word || LLVMIsAConstantFP(scalar) ? scalar : NULL;
}

static LLVMValueRef build_table_load(struct unit *unit, LLVMValueRef table, unsigned index, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef place = LLVMBuildStructGEP2(builder, LLVMGlobalGetValueType(table), table, index, "");
    LLVMValueRef scalar = ir_mark_invariant(LLVMBuildLoad2(builder, ir_element_type(type), place, ""));
    return ir_is_vector(type) ? lanes_splat(builder, scalar, LLVMGetVectorSize(type)) : scalar;
}

static void load_constants(struct unit *unit, const struct list *instructions)
{
    struct list scalars = {.arena = unit->arena};
    struct map indices = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions->count; i++)
        for (int k = 0; k < LLVMGetNumOperands(instructions->items[i]); k++) {
            LLVMValueRef scalar = pooled_scalar(instructions->items[i], k);
            if (scalar && !map_get(&indices, scalar)) {
                map_put(&indices, scalar, ir_int32(unit->context, scalars.count));
                list_push(&scalars, scalar);
            }
        }
    if (scalars.count <= MAX_POOLED_CONSTANTS)
        return;
    LLVMValueRef contents =
        LLVMConstStructInContext(unit->context, (LLVMValueRef *)scalars.items, scalars.count, false);
    LLVMValueRef table = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), "constants");
    LLVMSetInitializer(table, contents);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    for (unsigned i = 0; i < instructions->count; i++) {
        LLVMValueRef instruction = instructions->items[i];
        LLVMPositionBuilderBefore(unit->builder, instruction);
        for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
            LLVMValueRef index =
                pooled_scalar(instruction, k) ? map_get(&indices, pooled_scalar(instruction, k)) : NULL;
            if (index)
                LLVMSetOperand(instruction, k,
                               build_table_load(unit, table, LLVMConstIntGetZExtValue(index),
                                                LLVMTypeOf(LLVMGetOperand(instruction, k))));
        }
    }
}

static void cut_block(struct unit *unit, LLVMBasicBlockRef block)
{
    struct list instructions = {.arena = unit->arena};
    FOR_EACH_LINKED(instruction, ir_first_after_phis(block), LLVMGetNextInstruction)
    if (LLVMIsAAllocaInst(instruction))
        instructions.count = 0;
    else
        list_push(&instructions, instruction);
    /* Taking a block's address keeps the back end from joining it to the last again. */
    for (unsigned cut = instructions.count;
         instructions.count > MAX_BLOCK_LENGTH && cut > CUT_BLOCK_LENGTH;) {
        cut -= CUT_BLOCK_LENGTH;
        LLVMBlockAddress(LLVMGetBasicBlockParent(block), bridge_split_block(instructions.items[cut]));
    }
}

bool tame_large_code(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        struct list instructions = ir_instructions(unit->arena, function);
        load_constants(unit, &instructions);
        FOR_EACH_BLOCK(block, function)
            cut_block(unit, block);
    }
    return true;
}
