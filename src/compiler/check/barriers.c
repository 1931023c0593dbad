/* Has each work-item say where it arrives: at which barrier, or at the kernel's end. In each round all of a
 * group must arrive at the same place, on the same trip of each loop around it, and at an async copy, with
 * the same arguments.
 *
 * Those that go on after others have ended are safe. But a group that waits at two barriers would resume at
 * one of them with the values of the other, so it is abandoned.
 *
 * Needs: all inlined. The driver runs one group at a time. */
#include "compiler/bridge/analysis.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include <llvm-c/DebugInfo.h>

/* ---- Trips ---- */

struct loops {
    struct map facts; /* from a block to its block_facts */
    struct map trips; /* from a header to the count of its loop's trips */
};

static bool is_in_loop(const struct loops *loops, LLVMBasicBlockRef block, LLVMBasicBlockRef header)
{
    const struct block_facts *facts = map_get(&loops->facts, block);
    while (facts && facts->header && facts->header != header)
        facts = facts->outer_header ? map_get(&loops->facts, facts->outer_header) : NULL;
    return facts && facts->header;
}

/* Clang says where each loop of the source stands. In SPIR-V an optimizer may have made nested loops one. */
static bool closes_source_loop(LLVMValueRef branch)
{
    LLVMValueRef loop = ir_metadata(branch, "llvm.loop");
    unsigned count = loop ? LLVMGetMDNodeNumOperands(loop) : 0;
    if (count < 2)
        return false;
    LLVMValueRef operands[count];
    LLVMGetMDNodeOperands(loop, operands);
    return LLVMGetMetadataKind(LLVMValueAsMetadata(operands[1])) == LLVMDILocationMetadataKind;
}

/* NULL unless it is a loop of the source, with one edge in and one back. */
static LLVMValueRef count_trips(struct unit *unit, const struct loops *loops, LLVMBasicBlockRef header)
{
    LLVMBasicBlockRef from[2];
    unsigned count = 0;
    FOR_EACH_USE(use, LLVMBasicBlockAsValue(header)) {
        if (count == COUNT_OF(from))
            return NULL;
        from[count++] = LLVMGetInstructionParent(LLVMGetUser(use));
    }
    if (count != COUNT_OF(from))
        return NULL;
    unsigned back = is_in_loop(loops, from[1], header);
    if (!closes_source_loop(LLVMGetBasicBlockTerminator(from[back])))
        return NULL;
    check_position(unit, LLVMGetFirstInstruction(header));
    LLVMValueRef trip = LLVMBuildPhi(unit->builder, LLVMInt64TypeInContext(unit->context), "trip"), values[2];
    check_position(unit, LLVMGetBasicBlockTerminator(from[back]));
    values[back] = LLVMBuildAdd(unit->builder, trip, ir_int64(unit->context, 1), "");
    values[!back] = ir_int64(unit->context, 0);
    LLVMAddIncoming(trip, values, from, count);
    return trip;
}

/* A digest of the trips that the loops around a barrier are on, built before it. */
static LLVMValueRef build_trips(struct unit *unit, struct loops *loops, LLVMValueRef barrier)
{
    LLVMValueRef digest = ir_int64(unit->context, 0);
    const struct block_facts *facts = map_get(&loops->facts, LLVMGetInstructionParent(barrier));
    while (facts && facts->header) {
        LLVMValueRef trip = map_get(&loops->trips, facts->header) ?: count_trips(unit, loops, facts->header);
        check_position(unit, barrier);
        if (trip) {
            map_put(&loops->trips, facts->header, trip);
            digest = check_digest(unit, digest, trip);
        }
        facts = facts->outer_header ? map_get(&loops->facts, facts->outer_header) : NULL;
    }
    return digest;
}

/* What all must agree on at a barrier. */
struct agreement {
    LLVMValueRef digest;
    enum problem problem;
};

/* From each barrier to its agreement. No block is split yet. */
static struct map find_agreements(struct unit *unit, LLVMValueRef barrier_function)
{
    struct map agreements = {.arena = unit->arena};
    struct loops loops = {agreements, agreements};
    struct block_facts *facts =
        ARENA_NEW(unit->arena, struct block_facts, LLVMCountBasicBlocks(unit->kernel));
    for (unsigned i = bridge_describe_blocks(unit->kernel, facts); i-- > 0;)
        map_put(&loops.facts, facts[i].block, &facts[i]);
    FOR_EACH_USE(use, barrier_function) {
        LLVMValueRef barrier = LLVMGetUser(use), mark = LLVMGetPreviousInstruction(barrier);
        struct agreement *agreement = ARENA_NEW(unit->arena, struct agreement, 1);
        *agreement = (struct agreement){build_trips(unit, &loops, barrier), PROBLEM_OTHER_TRIPS};
        if (mark && ir_calls(mark, CALL_CHECK_ARGUMENTS)) {
            check_position(unit, barrier);
            *agreement = (struct agreement){check_digest(unit, agreement->digest, LLVMGetOperand(mark, 0)),
                                            PROBLEM_OTHER_ARGUMENTS};
            LLVMInstructionEraseFromParent(mark);
        }
        map_put(&agreements, barrier, agreement);
    }
    return agreements;
}

/* ---- Arrivals ---- */

static void check_barrier(struct unit *unit, LLVMValueRef barrier, const struct agreement *agreement,
                          LLVMValueRef round, LLVMBasicBlockRef end)
{
    LLVMBuilderRef builder = unit->builder;
    check_position(unit, barrier);
    CHECK_CALL(unit, "__weft_check_barrier", NULL, round);
    if (!LLVMIsAConstant(agreement->digest))
        CHECK_CALL(unit, "__weft_check_agreement", NULL, round, agreement->digest,
                   ir_int32(unit->context, agreement->problem));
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
    struct map agreements = find_agreements(unit, barrier);
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    check_position(unit, instructions.items[0]);
    LLVMValueRef round = ir_build_set_variable(unit->builder, ir_int32(unit->context, 0));
    LLVMBasicBlockRef end = ir_add_block(unit->builder);
    LLVMPositionBuilderAtEnd(unit->builder, end);
    LLVMBuildRetVoid(unit->builder);
    for (LLVMValueRef last = list_pop(&instructions); last; last = list_pop(&instructions)) {
        if (ir_calls(last, CALL_BARRIER)) {
            check_barrier(unit, last, map_get(&agreements, last), round, end);
        } else if (LLVMIsAReturnInst(last)) {
            check_position(unit, last);
            CHECK_CALL(unit, "__weft_check_return", NULL, round);
        }
    }
    return true;
}
