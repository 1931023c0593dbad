#include "compiler/analysis/spread.h"
#include "compiler/bridge/analysis.h"
#include <math.h>

enum { MAX_DEPTH = 32, MAX_OPERANDS = 4 };

/* A float that the compiler does not know is taken for a scale between two pictures or grids. */
static const double USUAL_SCALE = 1.5;

struct walk {
    const struct shapes *shapes;
    struct map spreads;
};

static double first_vector_span(const struct shapes *shapes, const struct shape *shape)
{
    double least = 0;
    double greatest = 0;
    for (unsigned lane = 1; lane < shapes->tile->lanes; lane++) {
        least = fmin(least, (double)shape_offset(shape, lane));
        greatest = fmax(greatest, (double)shape_offset(shape, lane));
    }
    return greatest - least;
}

/* The magnitude of a constant, or else `otherwise`. */
static double magnitude(LLVMValueRef value, double otherwise)
{
    LLVMBool is_rounded;
    if (LLVMIsAConstantFP(value))
        return fabs(LLVMConstRealGetDouble(value, &is_rounded));
    return LLVMIsAConstantInt(value) ? fabs((double)LLVMConstIntGetSExtValue(value)) : otherwise;
}

static double product_spread(LLVMValueRef product, const double *spreads)
{
    if (!spreads[0] == !spreads[1])
        return spreads[0] ? INFINITY : 0;
    unsigned factor = spreads[0] ? 1 : 0;
    return spreads[1 - factor] * magnitude(LLVMGetOperand(product, factor),
                                           ir_is_integer(LLVMTypeOf(product)) ? INFINITY : USUAL_SCALE);
}

static double call_spread(LLVMValueRef call, const double *spreads)
{
    static const char *const keeping[] = {"llvm.smin",  "llvm.smax", "llvm.umin",  "llvm.umax",  "llvm.min",
                                          "llvm.max",   "llvm.abs",  "llvm.fabs",  "llvm.floor", "llvm.ceil",
                                          "llvm.trunc", "llvm.rint", "llvm.round", "llvm.fpto",  CALL_FLUSH};
    if (ir_calls_prefix(call, "llvm.fma."))
        return product_spread(call, spreads) + spreads[2];
    for (size_t i = 0; i < COUNT_OF(keeping); i++)
        if (ir_calls_prefix(call, keeping[i]))
            return fmax(spreads[0], spreads[1]);
    return INFINITY;
}

/* For an instruction with some operand whose lanes differ. */
static double combine(LLVMValueRef instruction, const double *spreads)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMFAdd:
    case LLVMFSub:
        return spreads[0] + spreads[1];
    case LLVMMul:
    case LLVMFMul:
        return product_spread(instruction, spreads);
    case LLVMShl:
        return spreads[1] ? INFINITY : spreads[0] * exp2(magnitude(LLVMGetOperand(instruction, 1), INFINITY));
    case LLVMLShr:
    case LLVMAShr:
        return spreads[1] ? INFINITY : spreads[0] / exp2(magnitude(LLVMGetOperand(instruction, 1), 0));
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMFDiv:
        return spreads[1] ? INFINITY : spreads[0] / magnitude(LLVMGetOperand(instruction, 1), 1);
    case LLVMAnd:
    case LLVMURem:
    case LLVMSRem:
        return spreads[1] ? INFINITY : spreads[0];
    case LLVMSelect:
        return fmax(spreads[1], spreads[2]);
    case LLVMPHI:
        return fmax(fmax(spreads[0], spreads[1]), fmax(spreads[2], spreads[3]));
    case LLVMCall:
        return call_spread(instruction, spreads);
    case LLVMFreeze:
    case LLVMFNeg:
        return spreads[0];
    default:
        return LLVMIsACastInst(instruction) && !LLVMIsABitCastInst(instruction) ? spreads[0] : INFINITY;
    }
}

/* A value that a loop leads back to counts as not spreading on the way round. */
static double find_spread(struct walk *walk, LLVMValueRef value, unsigned depth)
{
    const struct shape *shape = shape_of(walk->shapes, value);
    if (shape_has_base(shape))
        return first_vector_span(walk->shapes, shape);
    double *spread = map_get(&walk->spreads, value);
    if (spread)
        return *spread;
    if (depth == MAX_DEPTH || LLVMGetNumOperands(value) > MAX_OPERANDS || bridge_has_side_effects(value))
        return INFINITY;
    spread = ARENA_NEW(walk->spreads.arena, double, 1);
    map_put(&walk->spreads, value, spread);
    double spreads[MAX_OPERANDS] = {0};
    bool differs = false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        spreads[i] = find_spread(walk, LLVMGetOperand(value, i), depth + 1);
        differs |= spreads[i] > 0;
    }
    return *spread = differs ? combine(value, spreads) : 0;
}

double spread_of(const struct shapes *shapes, LLVMValueRef value)
{
    struct walk walk = {shapes, {.arena = shapes->unit->arena}};
    return find_spread(&walk, value, 0);
}
