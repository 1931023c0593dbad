/* Marks the calls that all work-items must make together, while their names and fence flags can still be
 * seen.
 *
 * Needs: the program as written.
 * Leaves: a barrier before each async copy. For the race check, CALL_CHECK_FENCE or CALL_CHECK_MEETING after
 * each barrier, and the mark of each copy and a call for each wait. For the check of barriers, those of a
 * copy's arguments, and a count of the lanes before each sub-group collective. */
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

/* The name of an overloaded builtin, or "". */
static const char *overloaded_name(struct unit *unit, LLVMValueRef function)
{
    const char *mangled = ir_name(function);
    if (!LLVMIsDeclaration(function) || !has_prefix(mangled, "_Z"))
        return "";
    char *name;
    int length = (int)strtol(mangled + 2, &name, 10);
    return job_format(unit->job, "%.*s", length, name);
}

/* The others are defined for any part of a sub-group. */
static bool needs_whole_sub_group(const char *name)
{
    static const char *const names[] = {"sub_group_barrier", "sub_group_broadcast", "sub_group_all",
                                        "sub_group_any", NULL};
    return has_name(names, name) || has_prefix(name, "sub_group_reduce_") ||
           has_prefix(name, "sub_group_scan_") || has_prefix(name, "intel_sub_group_block_");
}

static void mark_fence(struct unit *unit, LLVMValueRef call, const char *name)
{
    if (strcmp(name, "barrier") == 0 || strcmp(name, "work_group_barrier") == 0)
        CHECK_CALL(unit, CALL_CHECK_FENCE, NULL, LLVMGetOperand(call, 0));
    else if (strcmp(name, "sub_group_barrier") == 0)
        CHECK_CALL(unit, CALL_CHECK_MEETING, NULL, LLVMGetOperand(call, 0));
}

/* After the call, so that all have come to it, but with its line. */
static void mark_wait(struct unit *unit, LLVMValueRef call)
{
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(call));
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(call));
    LLVMTypeRef generic = LLVMPointerTypeInContext(unit->context, SPACE_GENERIC);
    CHECK_CALL(unit, "__weft_race_wait", NULL, LLVMGetOperand(call, 0),
               LLVMBuildPointerCast(unit->builder, LLVMGetOperand(call, 1), generic, ""));
}

static LLVMValueRef build_word(struct unit *unit, LLVMValueRef value)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    return ir_is_pointer(LLVMTypeOf(value)) ? LLVMBuildPtrToInt(unit->builder, value, word, "")
                                            : LLVMBuildZExtOrBitCast(unit->builder, value, word, "");
}

static void mark_arguments(struct unit *unit, LLVMValueRef copy)
{
    LLVMValueRef digest = ir_int64(unit->context, 0);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(copy); i++)
        digest = check_digest(unit, digest, build_word(unit, LLVMGetOperand(copy, i)));
    CHECK_CALL(unit, CALL_CHECK_ARGUMENTS, NULL, digest);
}

/* A copy returns the event that it is passed, which is its last argument. */
static void give_event(struct unit *unit, LLVMValueRef copy)
{
    unsigned last = LLVMGetNumArgOperands(copy) - 1;
    LLVMValueRef event = build_word(unit, LLVMGetOperand(copy, last));
    event = CHECK_CALL(unit, CALL_CHECK_COPY, LLVMTypeOf(event), event);
    LLVMSetOperand(copy, last, LLVMBuildIntToPtr(unit->builder, event, LLVMTypeOf(copy), ""));
}

static void mark_copy(struct unit *unit, LLVMValueRef copy)
{
    if (unit->request->checks & CHECK_BARRIERS)
        mark_arguments(unit, copy);
    ir_add_attribute(LLVMGetCalledValue(check_call(unit, CALL_BARRIER, NULL, NULL, 0)),
                     LLVMAttributeFunctionIndex, "convergent", 0);
    if (unit->request->checks & CHECK_RACES && ir_is_pointer(LLVMTypeOf(copy))) /* not the fence */
        give_event(unit, copy);
}

static void mark_call(struct unit *unit, LLVMValueRef call, const char *name)
{
    check_position(unit, call);
    if (unit->request->checks & CHECK_BARRIERS && needs_whole_sub_group(name))
        check_call(unit, "__weft_check_sub_group", NULL, NULL, 0);
    if (has_prefix(name, "async_work_group_"))
        mark_copy(unit, call);
    if (unit->request->checks & CHECK_RACES && strcmp(name, "wait_group_events") == 0)
        mark_wait(unit, call);
    check_position(unit, LLVMGetNextInstruction(call));
    if (unit->request->checks & CHECK_RACES)
        mark_fence(unit, call, name);
}

bool mark_collectives(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        const char *name = overloaded_name(unit, function);
        FOR_EACH_USE(use, function)
            if (*name && LLVMIsACallInst(LLVMGetUser(use)))
                mark_call(unit, LLVMGetUser(use), name);
    }
    return true;
}
