/* Opens the library's async copies to the checks of memory: they are inlined, so that their accesses have the
 * line of the call, and marked, so that the race check knows them for the whole group's.
 *
 * Needs: the library linked in, and not yet inlined. */
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

/* Makes the operand `index` at most just over `room`, and returns the room for each of that many. */
static LLVMValueRef limit_count(struct unit *unit, LLVMValueRef call, unsigned index, LLVMValueRef room)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef count = LLVMGetOperand(call, index), one = ir_int64(unit->context, 1);
    LLVMValueRef most = LLVMBuildAdd(builder, room, one, "");
    count = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, count, most, ""), count, most, "");
    LLVMSetOperand(call, index, count);
    return LLVMBuildUDiv(builder, room,
                         LLVMBuildSelect(builder, LLVMBuildIsNull(builder, count, ""), one, count, ""), "");
}

/* A copy of more elements or lines than local memory has bytes has left it by then. To skip all the rest one
 * by one could take for ever. */
static void shorten_copies(struct unit *unit, LLVMValueRef function)
{
    enum { ELEMENTS = 2, LINES = 6, PLANES };
    bool is_strided = has_prefix(ir_name(function), "_Z29async_work_group_strided_copy");
    bool has_planes = has_prefix(ir_name(function), "_Z26async_work_group_copy_3D3D");
    if (!is_strided && !has_planes && !has_prefix(ir_name(function), "_Z26async_work_group_copy_2D2D"))
        return;
    FOR_EACH_USE(use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        check_position(unit, call);
        LLVMValueRef worker =
            ir_build_pure_call(unit->builder, CALL_WORKER, check_record_type(unit), NULL, 0);
        LLVMValueRef room = check_read_field(unit, worker, offsetof(struct worker, local_bytes),
                                             LLVMInt64TypeInContext(unit->context));
        room = limit_count(unit, call, is_strided ? ELEMENTS : LINES, room);
        if (has_planes)
            limit_count(unit, call, PLANES, room);
    }
}

/* A function of the program's own has lines. */
static bool is_copier(LLVMValueRef function)
{
    const char *name = ir_name(function);
    return !LLVMGetSubprogram(function) &&
           (strstr(name, "copy_bytes") || strstr(name, "copy_strided") || strstr(name, "copy_box"));
}

bool open_group_copies(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        shorten_copies(unit, function);
        if (is_copier(function))
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                           ir_attribute_kind("noinline"));
    }
    return true;
}

/* Runs after `poison`, which drops marks. */
bool mark_group_copies(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        if (is_copier(function))
            FOR_EACH_BLOCK(block, function)
                FOR_EACH_INSTRUCTION(access, block)
                    if (LLVMIsAMemIntrinsic(access) || ir_access_pointer(access))
                        ir_mark(access, MARK_GROUP_COPY);
    return true;
}
