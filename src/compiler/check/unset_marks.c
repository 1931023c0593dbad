/* Notes what the check for unset values must know of the kernel as it was written: its own branches and
 * stores, where its variables begin, and which builtins to take as a whole.
 *
 *     %y = sin(%x)     becomes     %y = with_cause(sin(with_cause(%x, 0)), cause_of(%x))
 *
 * Needs: `check-decisions` runs before any check adds a branch, `check-calls` before the library is linked,
 *        and `check-variables` just after `clear-variables`.
 * Leaves: calls and marks that `check-unset` resolves. */
#include "compiler/check/objects.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include "compiler/check/unset.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMValueRef build_typed_call(struct unit *unit, const char *family, LLVMTypeRef result,
                                     LLVMValueRef *arguments, unsigned count)
{
    char *type = LLVMPrintTypeToString(LLVMTypeOf(arguments[0]));
    const char *name = job_format(unit->job, "%s%s", family, type);
    LLVMDisposeMessage(type);
    return ir_build_pure_call(unit->builder, name, result, arguments, count);
}

LLVMValueRef build_cause_of(struct unit *unit, LLVMValueRef value)
{
    return build_typed_call(unit, CALL_CHECK_CAUSE_OF, unset_cause_type(LLVMTypeOf(value)), &value, 1);
}

static void mark_use(struct unit *unit, LLVMValueRef value, enum problem problem)
{
    LLVMValueRef cause = unset_join(unit, ir_int32(unit->context, 0), build_cause_of(unit, value));
    CHECK_CALL(unit, CALL_CHECK_PASSED, NULL, cause, ir_int32(unit->context, problem));
}

/* The inliner makes a branch of a switch with one case, and that would lose a mark. */
bool mark_decisions(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
            if (LLVMGetNumSuccessors(end) < 2)
                continue;
            check_position(unit, end);
            if (LLVMIsASwitchInst(end))
                mark_use(unit, LLVMGetOperand(end, 0), PROBLEM_UNSET_BRANCH);
            else
                ir_mark(end, MARK_DECISION);
        }
    return true;
}

/* ---- Builtins ---- */

static LLVMValueRef build_with_cause(struct unit *unit, LLVMValueRef value, LLVMValueRef cause)
{
    LLVMValueRef none = LLVMConstNull(unset_cause_type(LLVMTypeOf(value)));
    LLVMValueRef arguments[] = {value, cause ? unset_join(unit, none, cause) : none};
    return build_typed_call(unit, CALL_CHECK_WITH_CAUSE, LLVMTypeOf(value), arguments, COUNT_OF(arguments));
}

static void give_cause(struct unit *unit, LLVMValueRef call, LLVMValueRef cause)
{
    LLVMValueRef result = build_with_cause(unit, call, cause);
    LLVMReplaceAllUsesWith(call, result);
    LLVMSetOperand(result, 0, call);
}

static bool is_real(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_element_type(type));
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static bool is_number(LLVMTypeRef type)
{
    return is_real(type) || ir_is_integer(ir_element_type(type));
}

/* Those functions take a number apart, and branch on it or look it up. A last pointer is for a result. */
static bool computes_with_reals(LLVMValueRef call, const char *name)
{
    unsigned count = LLVMGetNumArgOperands(call);
    bool has_reals = false;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, i));
        if (!is_number(type) && !(ir_is_pointer(type) && i + 1 == count))
            return false;
        has_reals |= is_real(type);
    }
    return has_reals && is_number(LLVMTypeOf(call)) && !strstr(name, "select") && !strstr(name, "shuffle") &&
           !strstr(name, "group") && !has_prefix(name, "cross");
}

/* The overload whose last parameter is a generic pointer. */
static LLVMValueRef generic_overload(struct unit *unit, LLVMValueRef call, LLVMValueRef *arguments)
{
    const char *name = ir_callee_name(call), *pointer = strrchr(name, 'P');
    const char *pointee = pointer + (has_prefix(pointer, "PU3AS") ? strlen("PU3AS1") : 1);
    name = job_format(unit->job, "%.*sPU3AS%d%s", (int)(pointer - name), name, SPACE_GENERIC, pointee);
    LLVMValueRef other =
        ir_build_call(unit->builder, name, LLVMTypeOf(call), arguments, LLVMGetNumArgOperands(call));
    LLVMSetInstructionCallConv(other, LLVMGetInstructionCallConv(call));
    return other;
}

/* Has the second result written to a variable, and stores it from there with its cause. Returns the call that
 * is to stand for this one. */
static LLVMValueRef give_cause_through(struct unit *unit, LLVMValueRef call, const char *name,
                                       LLVMValueRef cause)
{
    LLVMBuilderRef builder = unit->builder;
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    LLVMTypeRef type = LLVMTypeOf(call);
    if (has_prefix(name, "frexp") || has_prefix(name, "remquo") || has_prefix(name, "lgamma_r"))
        type = unset_cause_type(type);
    LLVMValueRef arguments[last + 1], variable = ir_build_variable(builder, type);
    check_position(unit, call);
    for (unsigned i = 0; i < last; i++)
        arguments[i] = LLVMGetOperand(call, i);
    arguments[last] =
        LLVMBuildAddrSpaceCast(builder, variable, LLVMPointerTypeInContext(unit->context, SPACE_GENERIC), "");
    LLVMValueRef other = generic_overload(unit, call, arguments);
    LLVMValueRef value = build_with_cause(unit, LLVMBuildLoad2(builder, type, variable, ""), cause);
    LLVMBuildStore(builder, value, LLVMGetOperand(call, last));
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(call));
    ir_replace(call, other);
    return other;
}

static void take_as_whole(struct unit *unit, LLVMValueRef call, const char *name)
{
    LLVMValueRef cause = LLVMConstNull(unset_cause_type(LLVMTypeOf(call)));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        if (!LLVMIsAConstant(operand) && is_number(LLVMTypeOf(operand))) {
            cause = unset_join(unit, cause, build_cause_of(unit, operand));
            LLVMSetOperand(call, i, build_with_cause(unit, operand, NULL));
        }
    }
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(call));
    if (ir_is_pointer(LLVMTypeOf(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1))))
        call = give_cause_through(unit, call, name, cause);
    give_cause(unit, call, cause);
}

/* The collective that takes the causes where this one takes the values, or NULL. */
static const char *collective_of_causes(struct unit *unit, LLVMValueRef call, const char *name)
{
    if (has_prefix(name, "work_group_broadcast"))
        return job_format(unit->job, "_Z20work_group_broadcastj%.*s", (int)LLVMGetNumArgOperands(call) - 1,
                          "mmm");
    if (has_prefix(name, "work_group_scan_inclusive"))
        return "_Z29work_group_scan_inclusive_maxj";
    if (has_prefix(name, "work_group_scan_exclusive"))
        return "_Z29work_group_scan_exclusive_maxj";
    bool reduces = has_prefix(name, "work_group_reduce") || has_prefix(name, "work_group_any") ||
                   has_prefix(name, "work_group_all");
    return reduces ? "_Z21work_group_reduce_maxj" : NULL;
}

static void follow_collective(struct unit *unit, LLVMValueRef call, const char *collective)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef arguments[count];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(call));
    arguments[0] = unset_join(unit, ir_int32(unit->context, 0), build_cause_of(unit, arguments[0]));
    LLVMValueRef cause = ir_build_call(unit->builder, collective, LLVMTypeOf(arguments[0]), arguments, count);
    LLVMSetInstructionCallConv(cause, LLVMGetInstructionCallConv(call));
    give_cause(unit, call, cause);
}

/* A pipe has no shadow. A packet that is as long as its alignment is taken for a number or a vector. */
static void check_packet(struct unit *unit, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    if (LLVMGetOperand(call, count - 2) != LLVMGetOperand(call, count - 1))
        return;
    LLVMValueRef first = LLVMBuildLoad2(unit->builder, LLVMInt8TypeInContext(unit->context),
                                        LLVMGetOperand(call, count - 3), "");
    mark_use(unit, first, PROBLEM_UNSET_PASSED);
}

static void mark_call(struct unit *unit, LLVMValueRef call)
{
    const char *name = ir_callee_name(call);
    check_position(unit, call);
    if (has_prefix(name, "__write_pipe_"))
        check_packet(unit, call);
    if (!has_prefix(name, "_Z"))
        return;
    name += 2 + strspn(name + 2, "0123456789");
    const char *collective = collective_of_causes(unit, call, name);
    if (collective)
        follow_collective(unit, call, collective);
    else if (computes_with_reals(call, name))
        take_as_whole(unit, call, name);
}

bool mark_builtin_calls(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(call, block)
                if (*ir_callee_name(call) && LLVMIsDeclaration(LLVMGetCalledValue(call)))
                    mark_call(unit, call);
    return true;
}

/* ---- Variables and stores ---- */

/* Zero, as before. A pointer stays a step from null, so that an access through it is skipped. */
static LLVMValueRef build_unset(struct unit *unit, LLVMValueRef record, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef byte =
        ir_build_pure_call(builder, CALL_CHECK_UNSET, LLVMInt8TypeInContext(unit->context), &record, 1);
    LLVMValueRef bits =
        LLVMBuildIntCast2(builder, byte, unset_bits_type(unit, ir_element_type(type)), true, "");
    if (ir_is_pointer(type))
        return ir_build_offset(builder, LLVMConstNull(type), bits);
    LLVMValueRef element = LLVMBuildBitCast(builder, bits, ir_element_type(type), "");
    if (!ir_is_vector(type))
        return element;
    LLVMValueRef vector = LLVMConstNull(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        vector = LLVMBuildInsertElement(builder, vector, element, ir_int32(unit->context, i), "");
    return vector;
}

static void unset_variable(struct unit *unit, LLVMValueRef clearing, struct map *records)
{
    unsigned index = LLVMIsAStoreInst(clearing) ? 0 : 1;
    LLVMValueRef variable = LLVMGetOperand(clearing, 1 - index);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(clearing, index));
    if (!is_number(type) && !ir_is_pointer(type))
        return;
    uint64_t size = LLVMIsAAllocaInst(variable) ? ir_variable_size(unit->layout, variable)
                                                : ir_constant_operand(clearing, 2);
    if (!map_get(records, variable))
        map_put(records, variable, add_variable_record(unit, variable, size, 0));
    check_position(unit, clearing);
    LLVMSetOperand(clearing, index, build_unset(unit, map_get(records, variable), type));
}

/* Promotion will turn the copy of a struct into stores of its pieces, padding included. */
static void mark_results(LLVMValueRef function)
{
    bool copies_for_group = strstr(ir_name(function), "copy_") && !LLVMGetSubprogram(function);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(write, block)
            if (LLVMIsAStoreInst(write) ? ir_is_scalar(ir_element_type(ir_access_type(write)))
                                        : copies_for_group && LLVMIsAMemCpyInst(write))
                ir_mark(write, MARK_RESULT);
}

bool mark_variables(struct unit *unit)
{
    struct map records = {.arena = unit->arena};
    FOR_EACH_FUNCTION(function, unit->module) {
        mark_results(function);
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(clearing, block)
                if (LLVMGetSubprogram(function) && ir_metadata(clearing, MARK_START)) /* not the library's */
                    unset_variable(unit, clearing, &records);
    }
    return true;
}
