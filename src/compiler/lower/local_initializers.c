/* SPIR-V lets a `local` variable have an initializer. Each group's first work-item stores it, before a
 * barrier.
 *
 * Leaves: no `local` variable with an initializer. */
#include "compiler/lower/passes.h"
#include "compiler/program/variables.h"
#include "compiler/support/emit.h"

static bool is_used_by_code(LLVMValueRef constant)
{
    FOR_EACH_USE(use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) || (!LLVMIsAGlobalValue(user) && is_used_by_code(user)))
            return true;
    }
    return false;
}

static void store_initializer(struct unit *unit, LLVMValueRef variable)
{
    LLVMValueRef initial = LLVMGetInitializer(variable);
    LLVMValueRef size = ir_int64(unit->context, variable_size(variable));
    unsigned alignment = LLVMGetAlignment(variable);
    if (LLVMIsNull(initial))
        LLVMBuildMemSet(unit->builder, variable, LLVMConstNull(LLVMInt8TypeInContext(unit->context)), size,
                        alignment);
    else
        LLVMBuildMemCpy(unit->builder, variable, alignment, add_constant(unit->module, initial, ""), 1, size);
    LLVMSetInitializer(variable, LLVMGetUndef(LLVMTypeOf(initial)));
}

bool initialize_local_variables(struct unit *unit)
{
    enum { LOCAL_FENCE = 1 };
    struct list variables = {.arena = unit->arena};
    FOR_EACH_GLOBAL(variable, unit->module)
        if (ir_pointer_space(variable) == SPACE_LOCAL && is_used_by_code(variable) &&
            !LLVMIsUndef(LLVMGetInitializer(variable)))
            list_push(&variables, variable);
    if (!variables.count)
        return true;
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel));
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    LLVMBasicBlockRef body = ir_open_before(unit->builder, start), stores = ir_add_block(unit->builder);
    LLVMValueRef id = ir_build_call(unit->builder, "_Z19get_local_linear_idv",
                                    LLVMInt64TypeInContext(unit->context), NULL, 0);
    LLVMBuildCondBr(unit->builder, LLVMBuildIsNull(unit->builder, id, ""), stores, body);
    LLVMPositionBuilderAtEnd(unit->builder, stores);
    for (unsigned i = 0; i < variables.count; i++)
        store_initializer(unit, variables.items[i]);
    LLVMBuildBr(unit->builder, body);
    LLVMPositionBuilderBefore(unit->builder, start);
    ir_build_call(unit->builder, "_Z7barrierj", LLVMVoidTypeInContext(unit->context),
                  &(LLVMValueRef){ir_int32(unit->context, LOCAL_FENCE)}, 1);
    return true;
}
