/* Skips each access that lies outside its object, and reports it if bounds are checked. A load gives 0.
 *
 *     %x = load %p     becomes     if (offset + bytes <= size) %x = load %p; else { report; %x = 0; }
 *
 * A misaligned access is reported, and then made. A misaligned atomic is skipped, since it may be a bus
 * error. Where bounds are the only check of memory, all that is the rare way round a plain access, which is
 * taken unless CALL_ALL_INSIDE holds. That is false if the offset reaches the limit or has one of the low
 * bits, and may be false for all of a tile if it is for one item.
 *
 * Needs: unit->checker.
 * Leaves: each access in a block of its own, so that the other checks never reach outside a shadow. */
#include "compiler/bridge/edit.h"
#include "compiler/check/checker.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include "compiler/vectorize/all_inside.h"
#include <llvm-c/DebugInfo.h>

/* The offsets at which the access fits lie below this. */
static LLVMValueRef build_limit(struct unit *unit, const struct access *access)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef size = access->provenance.size;
    LLVMValueRef last = LLVMBuildSub(builder, access->bytes, ir_int64(unit->context, 1), "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, size, last, ""),
                           LLVMBuildSub(builder, size, last, ""), ir_int64(unit->context, 0), "");
}

/* A compare-exchange succeeds, or its loop would never end. */
static LLVMValueRef build_skipped_result(struct unit *unit, LLVMValueRef instruction)
{
    if (!LLVMGetFirstUse(instruction))
        return NULL;
    LLVMValueRef result = LLVMConstNull(LLVMTypeOf(instruction));
    if (!LLVMIsAAtomicCmpXchgInst(instruction))
        return result;
    result = LLVMBuildInsertValue(unit->builder, result, LLVMGetOperand(instruction, 1), 0, "");
    return LLVMBuildInsertValue(unit->builder, result, ir_bool(unit->context, true), 1, "");
}

static LLVMValueRef build_copy(struct unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(unit->builder, copy);
    return copy;
}

/* Runs the instruction only if `condition` holds, and else what `build_other` makes of it. Returns that, and
 * leaves the builder after it. */
static LLVMValueRef guard(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition,
                          LLVMValueRef (*build_other)(struct unit *, LLVMValueRef instruction))
{
    LLVMBuilderRef builder = unit->builder;
    LLVMMetadataRef site = LLVMGetCurrentDebugLocation2(builder);
    LLVMBasicBlockRef rest = bridge_split_block(LLVMGetNextInstruction(instruction));
    LLVMBasicBlockRef ways[] = {ir_open_before(builder, instruction), ir_add_block(builder)};
    bridge_expect_successor(LLVMBuildCondBr(builder, condition, ways[0], ways[1]), 0);
    LLVMPositionBuilderAtEnd(builder, ways[1]);
    LLVMValueRef other = build_other(unit, instruction);
    if (LLVMGetFirstUse(instruction)) {
        LLVMValueRef results[] = {instruction, other};
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(rest));
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
        LLVMReplaceAllUsesWith(instruction, phi);
        LLVMAddIncoming(phi, results, ways, 2);
        map_put(&unit->checker->guarded, instruction, phi);
        LLVMPositionBuilderAtEnd(builder, ways[1]);
    }
    LLVMPositionBuilderBefore(builder, LLVMBuildBr(builder, rest));
    LLVMSetCurrentDebugLocation2(builder, site);
    return other;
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

static enum problem problem_outside(const struct access *access)
{
    return access->writes ? PROBLEM_WRITE_OUTSIDE : PROBLEM_READ_OUTSIDE;
}

static void check_atomic(struct unit *unit, const struct access *access, LLVMValueRef is_inside)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef offset = access->provenance.offset, object = access->provenance.object;
    LLVMValueRef address = LLVMBuildPtrToInt(builder, access->pointer, LLVMTypeOf(offset), "");
    LLVMValueRef is_odd = LLVMBuildAnd(builder, build_has_bits(unit, offset, access->alignment - 1),
                                       build_has_bits(unit, address, access->alignment - 1), "");
    guard(unit, access->instruction, LLVMBuildAnd(builder, is_inside, LLVMBuildNot(builder, is_odd, ""), ""),
          build_skipped_result);
    if (!(unit->request->checks & CHECK_BOUNDS))
        return;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(builder));
    LLVMInstructionSetDebugLoc(end, LLVMInstructionGetDebugLoc(access->instruction));
    check_report_if(unit, end, LLVMBuildNot(builder, is_inside, ""), problem_outside(access), object, offset,
                    access->bytes);
    check_report_if(unit, end, is_inside, PROBLEM_MISALIGNED, object, offset,
                    ir_int64(unit->context, access->alignment));
}

/* Leaves the access to the tiles in which all is well, and returns a copy for the rest. The other checks
 * would have to follow both, and a copy or a fill gains nothing. */
static LLVMValueRef split_off_quick_way(struct unit *unit, const struct access *access, LLVMValueRef limit)
{
    if (unit->request->checks & (CHECK_RACES | CHECK_UNINITIALIZED) ||
        LLVMIsAConstant(access->provenance.offset) ||
        !(LLVMIsALoadInst(access->instruction) || LLVMIsAStoreInst(access->instruction)))
        return access->instruction;
    LLVMValueRef operands[] = {access->provenance.offset, limit,
                               ir_int64(unit->context, access->alignment - 1)};
    LLVMValueRef all_inside = ir_build_pure_call(
        unit->builder, CALL_ALL_INSIDE, LLVMInt1TypeInContext(unit->context), operands, COUNT_OF(operands));
    return guard(unit, access->instruction, all_inside, build_copy);
}

/* Only vloadn loads a vector at the alignment of a component, and it reads them all, used or not. Clang
 * writes vload3 as a load of 4 that is shortened at once. */
static void widen_vload(struct unit *unit, struct access *access)
{
    LLVMTypeRef type = LLVMTypeOf(access->instruction);
    uint64_t size = access->components ? LLVMStoreSizeOfType(unit->layout, ir_element_type(type)) : 0;
    if (!size || access->alignment != size)
        return;
    LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(access->instruction));
    bool has_three = LLVMGetVectorSize(type) == 4 && access->components < 1 << 3 &&
                     LLVMIsAShuffleVectorInst(user) && LLVMGetNumMaskElements(user) == 3;
    access->bytes = ir_int64(unit->context, size * (has_three ? 3 : LLVMGetVectorSize(type)));
}

static void check_access(struct unit *unit, struct access access)
{
    LLVMBuilderRef builder = unit->builder;
    bool reports = unit->request->checks & CHECK_BOUNDS;
    if (reports)
        widen_vload(unit, &access);
    check_position(unit, access.instruction);
    LLVMValueRef limit = build_limit(unit, &access);
    access.instruction = split_off_quick_way(unit, &access, limit);
    check_position(unit, access.instruction);
    LLVMValueRef is_inside =
        LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntULT, access.provenance.offset, limit, ""),
                    LLVMBuildIsNull(builder, access.bytes, ""), "");
    if (is_atomic(access.instruction)) {
        check_atomic(unit, &access, is_inside);
        return;
    }
    if (is_inside != ir_bool(unit->context, true)) {
        guard(unit, access.instruction, is_inside, build_skipped_result);
        if (reports)
            check_report(unit, problem_outside(&access), access.provenance.object, access.provenance.offset,
                         access.bytes);
    }
    check_position(unit, access.instruction);
    if (reports)
        check_alignment(unit, &access);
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
            check_access(unit, *access);
    }
    for (unsigned i = 0; i < checker->accesses.count; i++) {
        struct access *access = checker->accesses.items[i];
        follow_guard(checker, &access->pointer);
        follow_guard(checker, &access->bytes);
    }
    return true;
}

bool resolve_all_inside(struct unit *unit)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, CALL_ALL_INSIDE);
    while (function && LLVMGetFirstUse(function)) {
        LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(function));
        LLVMPositionBuilderBefore(unit->builder, call);
        ir_replace(call, build_is_inside(unit->builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                                         LLVMGetOperand(call, 2)));
    }
    return true;
}
