/* Moves program-scope variables into the data image that all of a program's kernels share.
 *
 * Needs: every variable of the program, so that the layout is the one that was described.
 * Leaves: offsets from PROGRAM_DATA_SYMBOL. Constants without addresses in them stay, and can fold. */
#include "compiler/lower/passes.h"
#include "compiler/program/variables.h"
#include "compiler/support/emit.h"

bool place_program_data(struct unit *unit)
{
    struct variable_layout layout = lay_out_program_data(unit->arena, unit->module);
    if (layout.places.count == 0)
        return true;
    LLVMTypeRef byte = LLVMInt8TypeInContext(unit->context);
    LLVMValueRef image = LLVMAddGlobalInAddressSpace(unit->module, LLVMArrayType2(byte, layout.size),
                                                     PROGRAM_DATA_SYMBOL, SPACE_GLOBAL);
    for (unsigned i = 0; i < layout.places.count; i++) {
        const struct placed_variable *placed = layout.places.items[i];
        if (placed->stays)
            continue;
        LLVMValueRef offset = ir_int64(unit->context, placed->offset);
        LLVMValueRef address = LLVMConstInBoundsGEP2(byte, image, &offset, 1);
        LLVMReplaceAllUsesWith(placed->variable, LLVMConstPointerCast(address, LLVMTypeOf(placed->variable)));
        LLVMDeleteGlobal(placed->variable);
    }
    return true;
}
