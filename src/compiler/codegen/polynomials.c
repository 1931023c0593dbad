#include "compiler/codegen/polynomials.h"
#include "compiler/support/containers.h"
#include "compiler/support/ir.h"

enum { MANY_COEFFICIENTS = 6 };

static unsigned count_coefficients(struct unit *unit)
{
    struct map seen = {.arena = unit->arena};
    unsigned count = 0;
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(call, block)
                if (ir_calls_prefix(call, "llvm.fma.") && ir_is_vector(LLVMTypeOf(call)) &&
                    LLVMIsAConstant(LLVMGetOperand(call, 2)))
                    count += map_add(&seen, LLVMGetOperand(call, 2));
    return count;
}

bool is_crowded_by_polynomials(struct unit *unit)
{
    return unit->request->tuned && unit_isa(unit)->spare_registers <= FEW_REGISTERS &&
           count_coefficients(unit) >= MANY_COEFFICIENTS;
}
