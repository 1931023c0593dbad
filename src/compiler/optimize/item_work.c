/* Bounds what one work-item can cost, so that the runtime need not probe a tiny launch for slow groups.
 *
 * Leaves: code.most_instructions, if there is no loop, and no call of a service, a copy or a kept function.
 */
#include "compiler/bridge/analysis.h"
#include "compiler/optimize/passes.h"
#include "compiler/unit/kept.h"

static bool may_take_long(LLVMValueRef instruction)
{
    return LLVMIsAMemIntrinsic(instruction) || ir_calls_service(instruction) || kept_callee(instruction);
}

bool bound_item_work(struct unit *unit)
{
    if (bridge_is_irreducible(unit->kernel))
        return true;
    struct block_facts *blocks =
        ARENA_NEW(unit->arena, struct block_facts, LLVMCountBasicBlocks(unit->kernel));
    uint32_t instructions = 0;
    for (unsigned i = 0, count = bridge_describe_blocks(unit->kernel, blocks); i < count; i++)
        FOR_EACH_INSTRUCTION(instruction, blocks[i].block) {
            if (blocks[i].header || may_take_long(instruction))
                return true;
            instructions++;
        }
    unit->code.most_instructions = instructions;
    return true;
}
