/* Skips each access that lies outside its object, and reports it if bounds are checked. A load gives 0.
 *
 *     %x = load %p     becomes     if (offset + bytes <= size) %x = load %p; else { report; %x = 0; }
 *
 * A misaligned access is reported, and then made.
 *
 * Needs: unit->checker.
 * Leaves: each access in a block of its own, so that the other checks never reach outside a shadow. */
#include "compiler/bridge/edit.h"
#include "compiler/check/checker.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"

/* The limit is the same for all work-items, which leaves each one comparison. */
static LLVMValueRef build_is_inside(struct unit *unit, const struct access *access)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef size = access->provenance.size;
    LLVMValueRef last = LLVMBuildSub(builder, access->bytes, ir_int64(unit->context, 1), "");
    LLVMValueRef limit =
        LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, size, last, ""),
                        LLVMBuildSub(builder, size, last, ""), ir_int64(unit->context, 0), "");
    return LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntULT, access->provenance.offset, limit, ""),
                       LLVMBuildIsNull(builder, access->bytes, ""), "");
}

/* A compare-exchange succeeds, or its loop would never end. */
static LLVMValueRef build_skipped_result(struct unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef result = LLVMConstNull(LLVMTypeOf(instruction));
    if (!LLVMIsAAtomicCmpXchgInst(instruction))
        return result;
    result = LLVMBuildInsertValue(unit->builder, result, LLVMGetOperand(instruction, 1), 0, "");
    return LLVMBuildInsertValue(unit->builder, result, ir_bool(unit->context, true), 1, "");
}

/* Leaves the builder in the block that runs instead. */
static void skip_unless(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMMetadataRef site = LLVMGetCurrentDebugLocation2(builder);
    LLVMBasicBlockRef rest = bridge_split_block(LLVMGetNextInstruction(instruction));
    LLVMBasicBlockRef ways[] = {ir_open_before(builder, instruction), ir_add_block(builder)};
    bridge_expect_successor(LLVMBuildCondBr(builder, condition, ways[0], ways[1]), 0);
    LLVMPositionBuilderAtEnd(builder, ways[1]);
    if (LLVMGetFirstUse(instruction)) {
        LLVMValueRef results[] = {instruction, build_skipped_result(unit, instruction)};
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(rest));
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
        LLVMReplaceAllUsesWith(instruction, phi);
        LLVMAddIncoming(phi, results, ways, 2);
        map_put(&unit->checker->guarded, instruction, phi);
        LLVMPositionBuilderAtEnd(builder, ways[1]);
    }
    LLVMPositionBuilderBefore(builder, LLVMBuildBr(builder, rest));
    LLVMSetCurrentDebugLocation2(builder, site);
}

static LLVMValueRef build_has_bits(struct unit *unit, LLVMValueRef value, uint64_t bits)
{
    return LLVMBuildIsNotNull(unit->builder,
                              LLVMBuildAnd(unit->builder, value, ir_int64(unit->context, bits), ""), "");
}

/* Another device may put an object anywhere that suits its type, so the offset decides. A program that rounds
 * an address up has made it right at any offset. */
static void check_alignment(struct unit *unit, const struct access *access)
{
    LLVMValueRef offset = access->provenance.offset;
    LLVMValueRef is_odd = build_has_bits(unit, offset, access->alignment - 1);
    if (access->alignment == 1 || (LLVMIsAConstant(is_odd) && LLVMIsNull(is_odd)))
        return;
    check_branch_if(unit, access->instruction, is_odd);
    LLVMValueRef address = LLVMBuildPtrToInt(unit->builder, access->pointer, LLVMTypeOf(offset), "");
    check_report_if(unit, LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(unit->builder)),
                    build_has_bits(unit, address, access->alignment - 1), PROBLEM_MISALIGNED,
                    access->provenance.object, offset, ir_int64(unit->context, access->alignment));
}

static void check_access(struct unit *unit, const struct access *access)
{
    bool reports = unit->request->checks & CHECK_BOUNDS;
    check_position(unit, access->instruction);
    LLVMValueRef is_inside = build_is_inside(unit, access);
    if (is_inside != ir_bool(unit->context, true)) {
        skip_unless(unit, access->instruction, is_inside);
        if (reports)
            check_report(unit, access->writes ? PROBLEM_WRITE_OUTSIDE : PROBLEM_READ_OUTSIDE,
                         access->provenance.object, access->provenance.offset, access->bytes);
    }
    check_position(unit, access->instruction);
    if (reports)
        check_alignment(unit, access);
}

static void follow_guard(const struct checker *checker, LLVMValueRef *value)
{
    *value = map_get(&checker->guarded, *value) ?: *value;
}

bool check_bounds(struct unit *unit)
{
    struct checker *checker = unit->checker;
    /* From the last, so that the blocks that are split stay short. */
    for (unsigned i = checker->accesses.count; i-- > 0;) {
        struct access *access = checker->accesses.items[i];
        follow_guard(checker, &access->pointer);
        follow_guard(checker, &access->bytes);
        if (access->origin->is_checked)
            check_access(unit, access);
    }
    for (unsigned i = 0; i < checker->accesses.count; i++) {
        struct access *access = checker->accesses.items[i];
        follow_guard(checker, &access->pointer);
        follow_guard(checker, &access->bytes);
    }
    return true;
}
