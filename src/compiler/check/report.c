#include "compiler/check/report.h"
#include "compiler/bridge/edit.h"
#include "compiler/program/variables.h"
#include <llvm-c/DebugInfo.h>

void check_position(struct unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef check_call(struct unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count)
{
    return ir_build_call(unit->builder, name, result ?: LLVMVoidTypeInContext(unit->context), arguments,
                         count);
}

static LLVMValueRef branch_before(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMMetadataRef site = LLVMGetCurrentDebugLocation2(builder);
    LLVMBasicBlockRef rest = ir_open_before(builder, instruction), guarded = ir_add_block(builder);
    LLVMValueRef branch = LLVMBuildCondBr(builder, condition, guarded, rest);
    LLVMPositionBuilderAtEnd(builder, guarded);
    LLVMPositionBuilderBefore(builder, LLVMBuildBr(builder, rest));
    LLVMSetCurrentDebugLocation2(builder, site);
    return branch;
}

void check_enter_if(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition)
{
    branch_before(unit, instruction, condition);
}

void check_branch_if(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition)
{
    bridge_expect_successor(branch_before(unit, instruction, condition), 1);
}

void check_report(struct unit *unit, enum problem problem, LLVMValueRef object, LLVMValueRef first,
                  LLVMValueRef second)
{
    LLVMValueRef zero = ir_int64(unit->context, 0);
    CHECK_CALL(unit, "__weft_check_report", NULL, ir_int32(unit->context, problem),
               object ?: LLVMConstNull(check_record_type(unit)), first ?: zero, second ?: zero);
}

void check_report_if(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition,
                     enum problem problem, LLVMValueRef object, LLVMValueRef first, LLVMValueRef second)
{
    if (LLVMIsAConstant(condition) && LLVMIsNull(condition))
        return;
    check_branch_if(unit, instruction, condition);
    check_report(unit, problem, object, first, second);
    check_position(unit, instruction);
}

LLVMTypeRef check_record_type(const struct unit *unit)
{
    return LLVMPointerTypeInContext(unit->context, SPACE_GLOBAL);
}

LLVMValueRef check_read_field(struct unit *unit, LLVMValueRef record, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef address = ir_build_offset(unit->builder, record, ir_int64(unit->context, offset));
    return ir_mark_invariant(LLVMBuildLoad2(unit->builder, type, address, ""));
}

LLVMValueRef check_read_worker_field(struct unit *unit, size_t offset, LLVMTypeRef type)
{
    LLVMTypeRef record = check_record_type(unit);
    LLVMValueRef worker = ir_build_pure_call(unit->builder, CALL_WORKER, record, NULL, 0);
    return check_read_field(unit, check_read_field(unit, worker, offsetof(struct worker, checks), record),
                            offset, type);
}

LLVMValueRef check_add_record(struct unit *unit, LLVMValueRef value, const char *name)
{
    LLVMValueRef record =
        add_constant(unit->module, value, job_format(unit->job, CHECK_RECORD_PREFIX "%s", name));
    LLVMSetAlignment(record, sizeof(uint64_t));
    return LLVMConstPointerCast(record, check_record_type(unit));
}

LLVMValueRef check_digest(struct unit *unit, LLVMValueRef digest, LLVMValueRef word)
{
    LLVMValueRef factor = ir_int64(unit->context, DIGEST_FACTOR);
    return LLVMBuildAdd(unit->builder, LLVMBuildMul(unit->builder, digest, factor, ""), word, "");
}
