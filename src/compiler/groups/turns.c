#include "compiler/groups/turns.h"
#include "compiler/bridge/edit.h"
#include "compiler/groups/waiting.h"
#include <sys/param.h>

enum { AT_START, FINISHED, FIRST_MARK };

bool turns_mark_waits(struct unit *unit, struct region *region)
{
    if (!unit->plan->has_waits)
        return false;
    struct list loops = find_waiting_loops(unit->plan, flow_describe(unit, region->function));
    for (unsigned i = 0; i < loops.count; i++) {
        LLVMPositionBuilderBefore(unit->builder,
                                  LLVMGetBasicBlockTerminator(((struct loop *)loops.items[i])->latch->block));
        ir_build_call(unit->builder, CALL_GIVE_TURN, LLVMVoidTypeInContext(unit->context), NULL, 0);
    }
    return loops.count;
}

static struct list cut_at_marks(struct unit *unit, LLVMValueRef function)
{
    struct list instructions = ir_instructions(unit->arena, function);
    struct list resumptions = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions.count; i++)
        if (ir_calls(instructions.items[i], CALL_GIVE_TURN)) {
            list_push(&resumptions, bridge_split_block(instructions.items[i]));
            LLVMInstructionEraseFromParent(instructions.items[i]);
        }
    return resumptions;
}

/* Lays the function's variables out in a frame for each tile, which starts with the place to go on from. */
static LLVMValueRef move_to_frame(struct unit *unit, const struct list *instructions, unsigned items)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    struct storage *storage = plan_add_storage(unit, NULL, sizeof(uint64_t), true);
    LLVMValueRef slot = LLVMBuildZExt(builder, plan_build_slot(unit), word, "");
    LLVMValueRef size = LLVMBuildFreeze(builder, LLVMGetPoison(word), "");
    LLVMValueRef frame =
        ir_build_offset(builder, plan_build_storage(unit, storage), LLVMBuildMul(builder, slot, size, ""));
    uint64_t end = sizeof(uint32_t);
    for (unsigned i = 0; i < instructions->count; i++) {
        LLVMValueRef variable = LLVMIsAAllocaInst(instructions->items[i]);
        if (!variable)
            continue;
        uint64_t start = roundup(end, LLVMGetAlignment(variable));
        end = start + LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(variable));
        storage->alignment = MAX(storage->alignment, LLVMGetAlignment(variable));
        ir_replace(variable, ir_build_offset(builder, frame, ir_integer(word, start)));
    }
    uint64_t item_bytes = roundup(howmany(end, items), storage->alignment);
    storage->type = LLVMArrayType2(LLVMInt8TypeInContext(unit->context), item_bytes);
    ir_replace(size, ir_integer(word, item_bytes));
    return frame;
}

static void build_leaving(struct unit *unit, LLVMValueRef terminator, LLVMValueRef frame, unsigned place)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef result = LLVMGetReturnType(
        LLVMGlobalGetValueType(LLVMGetBasicBlockParent(LLVMGetInstructionParent(terminator))));
    LLVMPositionBuilderBefore(builder, terminator);
    LLVMBuildStore(builder, ir_int32(unit->context, place), frame);
    if (place == FINISHED)
        return;
    LLVMBuildStore(builder, ir_bool(unit->context, true), plan_build_storage(unit, unit->plan->anyone_waits));
    LLVMBuildRet(builder, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMConstAllOnes(result));
    LLVMInstructionEraseFromParent(terminator);
}

bool turns_make_resumable(struct unit *unit, struct region *region)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef function = region->edge_function;
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    struct list resumptions = cut_at_marks(unit, function);
    if (!unit_run_function_passes(unit, function, "reg2mem"))
        return false;
    if (!unit->plan->anyone_waits)
        unit->plan->anyone_waits = plan_add_storage(unit, LLVMInt1TypeInContext(unit->context), 1, false);
    region->takes_turns = true;

    struct list instructions = ir_instructions(unit->arena, function);
    struct list returns = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions.count; i++)
        if (LLVMIsAReturnInst(instructions.items[i]))
            list_push(&returns, instructions.items[i]);
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderAtEnd(builder, LLVMInsertBasicBlockInContext(unit->context, start, ""));
    LLVMValueRef frame = move_to_frame(unit, &instructions, region->edge_tile.lanes);
    LLVMValueRef is_later_round = plan_build_shared(unit, unit->plan->anyone_waits);
    LLVMValueRef place = LLVMBuildSelect(builder, is_later_round, LLVMBuildLoad2(builder, type, frame, ""),
                                         ir_integer(type, AT_START), "");
    LLVMValueRef dispatch = LLVMBuildSwitch(builder, place, start, resumptions.count + 1);
    LLVMAddCase(dispatch, ir_integer(type, FINISHED), bridge_split_block(returns.items[0]));
    for (unsigned i = 0; i < returns.count; i++)
        build_leaving(unit, returns.items[i], frame, FINISHED);
    for (unsigned i = 0; i < resumptions.count; i++) {
        build_leaving(unit, LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(resumptions.items[i]))), frame,
                      FIRST_MARK + i);
        LLVMAddCase(dispatch, ir_integer(type, FIRST_MARK + i), resumptions.items[i]);
    }
    return true;
}
