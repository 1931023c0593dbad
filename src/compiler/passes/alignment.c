/* A buffer may lie in the application's own memory, at any address. So no access that can reach one
 * keeps more alignment than an element has, and none becomes an aligned vector move. */
#include "compiler/passes/passes.h"
#include "compiler/program/module.h"

static bool may_reach_buffer(LLVMValueRef pointer)
{
    return ir_is_pointer(LLVMTypeOf(pointer)) && ir_pointer_space(pointer) != SPACE_PRIVATE &&
           ir_pointer_space(pointer) != SPACE_LOCAL;
}

static void relax_access(struct unit *unit, LLVMValueRef access, LLVMValueRef pointer, LLVMTypeRef type)
{
    unsigned alignment = LLVMABIAlignmentOfType(unit->layout, ir_element_type(type));
    if (alignment > sizeof(uint64_t))
        alignment = sizeof(uint64_t);
    if (may_reach_buffer(pointer) && !LLVMIsAtomic(access) && LLVMGetAlignment(access) > alignment)
        LLVMSetAlignment(access, alignment);
}

static void relax_instruction(struct unit *unit, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        relax_access(unit, instruction, LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction));
    } else if (LLVMIsAStoreInst(instruction)) {
        relax_access(unit, instruction, LLVMGetOperand(instruction, 1),
                     LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        for (unsigned i = 0; i < 2; i++)
            if (may_reach_buffer(LLVMGetOperand(instruction, i)))
                LLVMRemoveCallSiteEnumAttribute(instruction, i + 1, ir_attribute_kind("align"));
    }
}

bool relax_alignment(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                relax_instruction(unit, instruction);
    return true;
}
