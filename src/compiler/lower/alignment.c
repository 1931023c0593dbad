/* A buffer may lie in the application's own memory, at any address, and a cast may lead anywhere into an
 * array. So no access keeps more alignment than an element has, and none becomes an aligned vector move.
 *
 * Needs: to follow the passes on one work-item that infer alignment or make accesses from copies.
 * Leaves: at most an element's alignment on each load and store that is not atomic, and none on copies. */
#include "compiler/lower/passes.h"
#include "compiler/support/emit.h"
#include <sys/param.h>

static void relax_instruction(struct unit *unit, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        unsigned alignment =
            MIN(LLVMABIAlignmentOfType(unit->layout, ir_element_type(ir_access_type(instruction))),
                sizeof(uint64_t));
        if (!LLVMIsAtomic(instruction) && LLVMGetAlignment(instruction) > alignment)
            LLVMSetAlignment(instruction, alignment);
    }
    for (unsigned i = 1; LLVMIsAMemIntrinsic(instruction) && i <= 2; i++)
        LLVMRemoveCallSiteEnumAttribute(instruction, i, ir_attribute_kind("align"));
}

bool relax_alignment(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                relax_instruction(unit, instruction);
    return true;
}
