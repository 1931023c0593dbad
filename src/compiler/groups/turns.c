/* Forward progress. A tile that goes round a waiting loop now and then gives up its turn, and the region's
 * tiles are run in rounds until none waits.
 *
 * Leaves: an edge function that may return at each CALL_GIVE_TURN, and go on from there in the next round.
 * What it needs then lies in per-item storage. */
#include "compiler/groups/turns.h"
#include "compiler/bridge/edit.h"
#include "compiler/groups/passes.h"
#include <assert.h>
#include <sys/param.h>

enum { AT_START, FINISHED, FIRST_MARK };

/* A turn ends after up to 64 marks. Their number is drawn anew each time, or turns could fall into step with
 * a loop, and always end while it holds a lock. Most loops that might wait never do, and need just one turn.
 */
enum { TURN_BITS = 6, FIRST_DRAW = 0x7f4a7c15, DRAW_FACTOR = 1664525, DRAW_STEP = 1013904223 };

/* Marks midway count in one round of four. After the others, no tile stands between an update and its
 * undoing, where it would keep a lock from looking free. The low bits of a draw count the rounds, alike in
 * all tiles. */
enum { ROUND_BITS = 3, SLOT_STEP = 0x61c88644 };
static_assert(!(SLOT_STEP & ROUND_BITS), "tiles must agree on the round");

struct turn {
    LLVMValueRef marks_left, counts_midway;
};

/* What a tile's frame starts with. */
struct frame_head {
    uint32_t place; /* to go on from */
    uint32_t draw;
};

/* Lays the function's variables out in a frame for each tile. Returns its size. */
static uint64_t move_to_frame(struct unit *unit, LLVMValueRef function, LLVMValueRef frame,
                              struct storage *storage, LLVMValueRef stays)
{
    struct list instructions = ir_instructions(unit->arena, function);
    uint64_t end = sizeof(struct frame_head);
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(frame));
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef variable = LLVMIsAAllocaInst(instructions.items[i]);
        if (!variable || variable == stays)
            continue;
        uint64_t start = roundup(end, LLVMGetAlignment(variable));
        end = start + ir_variable_size(unit->layout, variable);
        storage->alignment = MAX(storage->alignment, LLVMGetAlignment(variable));
        ir_replace(variable, ir_build_offset(unit->builder, frame, ir_int64(unit->context, start)));
    }
    return end;
}

static void build_leaving(struct unit *unit, LLVMValueRef frame, unsigned place)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef result =
        LLVMGetReturnType(LLVMGlobalGetValueType(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))));
    LLVMBuildStore(builder, ir_int32(unit->context, place), frame);
    if (place != FINISHED)
        LLVMBuildStore(builder, ir_bool(unit->context, true),
                       plan_build_storage(unit, unit->plan->anyone_waits));
    LLVMBuildRet(builder, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMConstAllOnes(result));
}

/* Returns the block in which the tile goes on. */
static LLVMBasicBlockRef leave_at_mark(struct unit *unit, LLVMValueRef mark, const struct turn *turn,
                                       LLVMValueRef frame, unsigned place)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef resumption = ir_open_before(builder, mark);
    LLVMBasicBlockRef leaving = ir_add_block(builder);
    LLVMValueRef counted =
        ir_calls(mark, CALL_GIVE_TURN_MIDWAY) ? turn->counts_midway : ir_int32(unit->context, 1);
    LLVMValueRef left = LLVMBuildSub(builder, ir_read_variable(builder, turn->marks_left), counted, "");
    LLVMBuildStore(builder, left, turn->marks_left);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, left, ""), leaving, resumption);
    LLVMPositionBuilderAtEnd(builder, leaving);
    build_leaving(unit, frame, place);
    LLVMInstructionEraseFromParent(mark);
    return resumption;
}

LLVMValueRef build_next_draw(struct unit *unit, LLVMValueRef draw)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(draw);
    LLVMValueRef own_step = LLVMBuildMul(builder, plan_build_slot(unit), ir_integer(type, SLOT_STEP), "");
    return LLVMBuildAdd(builder, LLVMBuildMul(builder, draw, ir_integer(type, DRAW_FACTOR), ""),
                        LLVMBuildAdd(builder, ir_integer(type, DRAW_STEP), own_step, ""), "");
}

static void start_turn(struct unit *unit, struct turn *turn, LLVMValueRef frame, LLVMValueRef is_later_round)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef place =
        ir_build_offset(builder, frame, ir_int64(unit->context, offsetof(struct frame_head, draw)));
    LLVMValueRef draw = build_next_draw(unit, LLVMBuildLoad2(builder, type, place, ""));
    draw = LLVMBuildSelect(builder, is_later_round, draw, ir_integer(type, FIRST_DRAW), "");
    LLVMBuildStore(builder, draw, place);
    LLVMValueRef length = LLVMBuildLShr(builder, draw, ir_integer(type, 32 - TURN_BITS), "");
    LLVMBuildStore(builder, LLVMBuildAdd(builder, length, ir_integer(type, 1), ""), turn->marks_left);
    LLVMValueRef round = LLVMBuildAnd(builder, draw, ir_integer(type, ROUND_BITS), "");
    turn->counts_midway = LLVMBuildZExt(builder, LLVMBuildIsNull(builder, round, ""), type, "");
}

bool make_resumable(struct unit *unit, struct region *region)
{
    if (!region->takes_turns)
        return true;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef function = region->edge_function;
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context), word = LLVMInt64TypeInContext(unit->context);
    if (!unit->plan->anyone_waits)
        unit->plan->anyone_waits = plan_add_storage(unit, LLVMInt1TypeInContext(unit->context), 1, false);
    struct list instructions = ir_instructions(unit->arena, function);
    struct storage *storage = plan_add_storage(unit, NULL, sizeof(uint64_t), true);

    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderAtEnd(builder, LLVMInsertBasicBlockInContext(unit->context, start, ""));
    struct turn turn = {.marks_left = ir_build_variable(builder, type)};
    LLVMValueRef size = LLVMBuildFreeze(builder, LLVMGetPoison(word), ""); /* not known yet */
    LLVMValueRef slot = LLVMBuildZExt(builder, plan_build_slot(unit), word, "");
    LLVMValueRef frame =
        ir_build_offset(builder, plan_build_storage(unit, storage), LLVMBuildMul(builder, slot, size, ""));
    LLVMValueRef is_later_round = plan_build_shared(unit, unit->plan->anyone_waits);
    start_turn(unit, &turn, frame, is_later_round);
    LLVMValueRef place = LLVMBuildSelect(builder, is_later_round, LLVMBuildLoad2(builder, type, frame, ""),
                                         ir_integer(type, AT_START), "");
    LLVMValueRef dispatch = LLVMBuildSwitch(builder, place, start, FIRST_MARK);
    LLVMBasicBlockRef finished = ir_add_block(builder);
    LLVMAddCase(dispatch, ir_integer(type, FINISHED), finished);
    LLVMPositionBuilderAtEnd(builder, finished);
    build_leaving(unit, frame, FINISHED);

    for (unsigned i = 0, next = FIRST_MARK; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        if (LLVMIsAAllocaInst(instruction)) {
            bridge_move_before(instruction, turn.marks_left);
        } else if (gives_turn(instruction)) {
            LLVMAddCase(dispatch, ir_integer(type, next),
                        leave_at_mark(unit, instruction, &turn, frame, next));
            next++;
        } else if (LLVMIsAReturnInst(instruction)) {
            LLVMPositionBuilderBefore(builder, instruction);
            LLVMBuildBr(builder, finished);
            LLVMInstructionEraseFromParent(instruction);
        }
    }
    bridge_restore_dominance(function);
    uint64_t frame_bytes = move_to_frame(unit, function, frame, storage, turn.marks_left);
    uint64_t item_bytes = roundup(howmany(frame_bytes, region->edge_tile.lanes), storage->alignment);
    storage->type = LLVMArrayType2(LLVMInt8TypeInContext(unit->context), item_bytes);
    ir_replace(size, ir_integer(word, item_bytes));
    return true;
}
