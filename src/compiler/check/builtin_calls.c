/* Opens the library's accesses to the checks. Image coordinates are tested where all image functions meet,
 * and the routines behind async copies are inlined like the rest.
 *
 * Needs: the library linked in, and not yet inlined. */
#include "abi/image.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include <string.h>

static LLVMValueRef read_descriptor(struct unit *unit, LLVMValueRef image, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef address = ir_build_offset(unit->builder, image, ir_int64(unit->context, offset));
    return LLVMBuildLoad2(unit->builder, type, address, "");
}

/* The descriptor is read here, since passing its address on would keep it in memory. */
static void check_pixel(struct unit *unit, LLVMValueRef call, bool writes)
{
    LLVMTypeRef side = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef image = LLVMGetOperand(call, 0);
    check_position(unit, call);
    CHECK_CALL(unit, "__weft_check_pixel", NULL,
               read_descriptor(unit, image, offsetof(struct image_descriptor, data), check_record_type(unit)),
               read_descriptor(unit, image, offsetof(struct image_descriptor, width), side),
               read_descriptor(unit, image, offsetof(struct image_descriptor, height), side),
               read_descriptor(unit, image, offsetof(struct image_descriptor, depth), side),
               read_descriptor(unit, image, offsetof(struct image_descriptor, array_size), side),
               writes ? ir_int64(unit->context, SAMPLER_ADDRESS_NONE) : LLVMGetOperand(call, 1),
               writes ? ir_int32(unit->context, 3) : LLVMGetOperand(call, 2),
               LLVMGetOperand(call, writes ? 1 : 3), ir_int32(unit->context, writes));
}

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

bool open_builtin_calls(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        const char *name = ir_name(function);
        bool writes = has_prefix(name, "__weft_store_");
        shorten_copies(unit, function);
        if (strstr(name, "copy_bytes") || strstr(name, "copy_strided") || strstr(name, "copy_box"))
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                           ir_attribute_kind("noinline"));
        if (unit->request->checks & CHECK_BOUNDS && (writes || has_prefix(name, "__weft_load_")))
            FOR_EACH_USE(use, function)
                check_pixel(unit, LLVMGetUser(use), writes);
    }
    return true;
}
