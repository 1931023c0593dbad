/* Has each work-item say where it arrives: at which barrier, or at the kernel's end. In each round all of a
 * group must arrive at the same place.
 *
 * Those that go on after others have ended are safe. But a group that waits at two barriers would resume at
 * one of them with the values of the other, so it is abandoned.
 *
 * Needs: all inlined. The driver runs one group at a time. */
#include "compiler/check/passes.h"
#include "compiler/check/report.h"

static void check_barrier(struct unit *unit, LLVMValueRef barrier, LLVMValueRef round, LLVMBasicBlockRef end)
{
    LLVMBuilderRef builder = unit->builder;
    check_position(unit, barrier);
    CHECK_CALL(unit, "__weft_check_barrier", NULL, round);
    LLVMBasicBlockRef rest = ir_open_before(builder, LLVMGetNextInstruction(barrier));
    LLVMValueRef is_abandoned =
        check_call(unit, "__weft_check_is_abandoned", LLVMInt32TypeInContext(unit->context), NULL, 0);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, is_abandoned, ""), rest, end);
}

bool check_barriers(struct unit *unit)
{
    LLVMValueRef barrier = LLVMGetNamedFunction(unit->module, CALL_BARRIER);
    if (!barrier || !LLVMGetFirstUse(barrier))
        return true;
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    check_position(unit, instructions.items[0]);
    LLVMValueRef round = ir_build_set_variable(unit->builder, ir_int32(unit->context, 0));
    LLVMBasicBlockRef end = ir_add_block(unit->builder);
    LLVMPositionBuilderAtEnd(unit->builder, end);
    LLVMBuildRetVoid(unit->builder);
    for (LLVMValueRef last = list_pop(&instructions); last; last = list_pop(&instructions)) {
        if (ir_calls(last, CALL_BARRIER)) {
            check_barrier(unit, last, round, end);
        } else if (LLVMIsAReturnInst(last)) {
            check_position(unit, last);
            CHECK_CALL(unit, "__weft_check_return", NULL, round);
        }
    }
    return true;
}
