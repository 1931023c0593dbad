/* Which variable or buffer each component of a computed value owes its unset bits to. */
#include "abi/vector_operation.h"
#include "compiler/check/report.h"
#include "compiler/check/unset_values.h"

/* An integer times a set 0 is set. */
static LLVMValueRef cause_of_product(struct unset_check *check, LLVMValueRef product)
{
    LLVMBuilderRef builder = check->unit->builder;
    LLVMValueRef causes[] = {unset_cause_of(check, LLVMGetOperand(product, 0)),
                             unset_cause_of(check, LLVMGetOperand(product, 1))};
    LLVMValueRef cause = join_operands(check, product);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef cancels = LLVMBuildAnd(builder, LLVMBuildIsNull(builder, LLVMGetOperand(product, i), ""),
                                            LLVMBuildIsNull(builder, causes[i], ""), "");
        if (!is_zero(causes[1 - i]))
            cause = LLVMBuildSelect(builder, cancels, LLVMConstNull(LLVMTypeOf(cause)), cause, "");
    }
    return cause;
}

/* A reduction or a scan over a sub-group. */
static LLVMValueRef cause_of_fold(struct unset_check *check, LLVMValueRef fold)
{
    struct unit *unit = check->unit;
    LLVMValueRef arguments[] = {unset_cause_of(check, LLVMGetOperand(fold, 0)), ir_int32(unit->context, 0),
                                ir_int32(unit->context, VECTOR_UNSIGNED_MAX), LLVMGetOperand(fold, 3)};
    check_position(unit, fold);
    return call_across_lanes(unit, fold, arguments);
}

static LLVMValueRef cause_of_ballot(struct unset_check *check, LLVMValueRef ballot)
{
    LLVMValueRef bits = unset_bits_of(check, ballot), own = join_operands(check, ballot);
    return unset_blame(check->unit, bits,
                       build_maximum(check->unit, own, ir_int32(check->unit->context, CAUSE_UNKNOWN)));
}

static LLVMValueRef cause_of_start(struct unset_check *check, LLVMValueRef start)
{
    struct unit *unit = check->unit;
    LLVMValueRef cause = unset_cause_of_variable(check, LLVMGetOperand(start, 0));
    check_position(unit, start);
    LLVMValueRef mask =
        check_read_worker_field(unit, offsetof(struct worker_checks, private_unset), LLVMTypeOf(cause));
    return LLVMBuildAnd(unit->builder, mask, cause, "");
}

static LLVMValueRef build_cause(struct unset_check *check, LLVMValueRef value)
{
    if (LLVMIsAPHINode(value))
        return open_phi(check, value, unset_cause_type(LLVMTypeOf(value)), unset_cause_of);
    if (ir_calls(value, CALL_CHECK_UNSET))
        return cause_of_start(check, value);
    if (ir_calls_prefix(value, CALL_CHECK_WITH_CAUSE))
        return LLVMGetOperand(value, 1);
    if (only_moves(value)) {
        LLVMValueRef chooser = chooser_of(value) ? unset_cause_of(check, chooser_of(value)) : NULL;
        LLVMValueRef cause = move_shadows(check, value, unset_cause_of);
        return chooser ? unset_join(check->unit, cause, chooser) : cause;
    }
    if (is_cross_lane(value))
        return ir_calls(value, CALL_BALLOT) ? cause_of_ballot(check, value) : cause_of_fold(check, value);
    if (LLVMGetInstructionOpcode(value) == LLVMMul && !may_drop_bits(value))
        return cause_of_product(check, value);
    LLVMValueRef bits = may_drop_bits(value) ? unset_bits_of(check, value) : NULL;
    LLVMValueRef cause = join_operands(check, value);
    return bits ? unset_blame(check->unit, bits, cause) : cause;
}

LLVMValueRef unset_cause_of(struct unset_check *check, LLVMValueRef value)
{
    return map_get(&check->suspects, value) ? find_shadow(check, &check->causes, value, build_cause)
                                            : LLVMConstNull(unset_cause_type(LLVMTypeOf(value)));
}
