/* Reports each unset value that decides one of the program's branches or an address, or leaves the kernel.
 * unset.h has the method.
 *
 * Needs: the marks of unset_marks.c. `check-shadows` runs before accesses are guarded, and `check-unset`
 * after. Leaves: after `check-unmark`, none of the calls that stood for shadows, and the same values as
 * before. */
#include "compiler/bridge/module.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include "compiler/check/unset.h"

bool prepare_shadows(struct unit *unit)
{
    struct arena *arena = unit->arena;
    struct map map = {.arena = arena};
    struct list list = {.arena = arena};
    struct unset_check *check = unit->checker->unset = ARENA_NEW(arena, struct unset_check, 1);
    *check = (struct unset_check){unit, map, map, map, list, map, map, list, map, map, list, NULL};
    unset_shadow_variables(check);
    for (unsigned i = 0; i < unit->checker->accesses.count; i++) {
        const struct access *access = unit->checker->accesses.items[i];
        check_position(unit, access->instruction);
        list_push(&check->anchors, LLVMBuildFreeze(unit->builder, access->pointer, ""));
        if (!LLVMIsAConstant(access->bytes))
            list_push(&check->anchors, LLVMBuildFreeze(unit->builder, access->bytes, ""));
    }
    return true;
}

static bool passes_on(LLVMValueRef user)
{
    return LLVMGetTypeKind(LLVMTypeOf(user)) != LLVMVoidTypeKind && !ir_access_pointer(user) &&
           !ir_calls_service(user) && !ir_calls_prefix(user, "__weft_check_");
}

/* What can be unset from the start. This also numbers the variables. */
static struct list find_sources(struct unset_check *check)
{
    const struct checker *checker = check->unit->checker;
    struct list sources = {.arena = check->unit->arena};
    for (unsigned i = 0; i < checker->accesses.count; i++) {
        struct access *access = checker->accesses.items[i];
        LLVMValueRef instruction = access->instruction;
        bool has_result = LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
        if ((access->writes && !has_result) || !unset_has_shadow(check, access))
            continue;
        map_put(&check->reads, instruction, access);
        unset_cause_of_object(check, access);
        if (has_result)
            list_push(&sources, instruction);
    }
    for (unsigned i = 0; i < checker->instructions.count; i++) {
        LLVMValueRef call = checker->instructions.items[i];
        bool is_start = ir_calls(call, CALL_CHECK_UNSET) && LLVMGetFirstUse(call);
        if (is_start)
            unset_cause_of_variable(check, LLVMGetOperand(call, 0));
        if (is_start ||
            (ir_calls_prefix(call, CALL_CHECK_WITH_CAUSE) && !LLVMIsAConstant(LLVMGetOperand(call, 1))))
            list_push(&sources, call);
    }
    return sources;
}

static void find_suspects(struct unset_check *check)
{
    struct list pending = find_sources(check);
    for (LLVMValueRef value = list_pop(&pending); value; value = list_pop(&pending))
        if (map_add(&check->suspects, value))
            FOR_EACH_USE(use, value)
                if (passes_on(LLVMGetUser(use)))
                    list_push(&pending, LLVMGetUser(use));
}

static LLVMValueRef add_table(struct unset_check *check)
{
    struct unit *unit = check->unit;
    if (!check->records.count)
        return LLVMConstNull(check_record_type(unit));
    LLVMValueRef *records = ARENA_NEW(unit->arena, LLVMValueRef, check->records.count);
    for (unsigned i = 0; i < check->records.count; i++)
        records[i] =
            LLVMGetInitializer(bridge_strip_offsets(unit->module, check->records.items[i], &(int64_t){0}));
    return check_add_record(unit, LLVMConstArray2(LLVMTypeOf(records[0]), records, check->records.count),
                            "check.variables");
}

void unset_report_if(struct unset_check *check, LLVMValueRef instruction, LLVMValueRef cause,
                     enum problem problem)
{
    struct unit *unit = check->unit;
    check_position(unit, instruction);
    cause = unset_join(unit, ir_int32(unit->context, 0), cause);
    if (cause == ir_int32(unit->context, 0))
        return;
    check_branch_if(unit, instruction, LLVMBuildIsNotNull(unit->builder, cause, ""));
    CHECK_CALL(unit, "__weft_check_report_unset", NULL, ir_int32(unit->context, problem), cause,
               ir_int32(unit->context, unit->info->argument_count), check->table,
               ir_int32(unit->context, check->records.count));
    check_position(unit, instruction);
}

static void check_operand(struct unset_check *check, LLVMValueRef instruction, unsigned index,
                          enum problem problem)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    if (map_get(&check->suspects, operand))
        unset_report_if(check, instruction, unset_cause_of(check, operand), problem);
}

static void check_instruction(struct unset_check *check, LLVMValueRef instruction)
{
    struct unit *unit = check->unit;
    if (LLVMIsATerminatorInst(instruction) && ir_metadata(instruction, MARK_DECISION)) {
        check_operand(check, instruction, 0, PROBLEM_UNSET_BRANCH);
    } else if (ir_calls_service(instruction)) {
        for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
            check_operand(check, instruction, i, PROBLEM_UNSET_PASSED);
    } else if (ir_calls(instruction, CALL_CHECK_PASSED)) {
        unset_report_if(check, instruction, LLVMGetOperand(instruction, 0),
                        ir_constant_operand(instruction, 1));
    } else if (ir_calls_prefix(instruction, CALL_CHECK_CAUSE_OF)) {
        /* Its answer may be another such call, so it waits in an instruction, where it is replaced too. */
        LLVMValueRef cause = unset_cause_of(check, LLVMGetOperand(instruction, 0));
        check_position(unit, instruction);
        map_put(&check->answers, instruction, LLVMBuildFreeze(unit->builder, cause, ""));
    }
}

bool check_unset_values(struct unit *unit)
{
    const struct checker *checker = unit->checker;
    struct unset_check *check = checker->unset;
    find_suspects(check);
    check->table = add_table(check);
    /* From the last, so that the blocks that are split stay short. */
    for (LLVMValueRef anchor = list_pop(&check->anchors); anchor; anchor = list_pop(&check->anchors)) {
        check_operand(check, anchor, 0, PROBLEM_UNSET_ADDRESS);
        LLVMInstructionEraseFromParent(anchor);
    }
    for (unsigned i = checker->accesses.count; i-- > 0;) {
        const struct access *access = checker->accesses.items[i];
        if (access->writes)
            unset_follow_write(check, access);
    }
    for (unsigned i = checker->instructions.count; i-- > 0;)
        check_instruction(check, checker->instructions.items[i]);
    unset_close_phis(check);
    return true;
}

bool remove_unset_marks(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(call, block)
            if (ir_calls(call, CALL_CHECK_UNSET))
                ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
            else if (ir_calls_prefix(call, CALL_CHECK_WITH_CAUSE))
                ir_replace(call, LLVMGetOperand(call, 0));
            else if (ir_calls_prefix(call, CALL_CHECK_CAUSE_OF))
                ir_replace(call, LLVMGetOperand(map_get(&unit->checker->unset->answers, call), 0));
            else if (ir_calls(call, CALL_CHECK_PASSED))
                LLVMInstructionEraseFromParent(call);
    return true;
}
