/* Tests the coordinates of pixels, in the routines where all image functions meet.
 *
 * Needs: the library linked in, and not yet inlined. */
#include "abi/image.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"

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

bool check_pixels(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        const char *name = ir_name(function);
        bool writes = has_prefix(name, "__weft_store_");
        if (writes || has_prefix(name, "__weft_load_"))
            FOR_EACH_USE(use, function)
                check_pixel(unit, LLVMGetUser(use), writes);
    }
    return true;
}
