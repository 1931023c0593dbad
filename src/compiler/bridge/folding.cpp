// Clang's builder folds 1 / 0 to poison, and with it all that depends on it, before a pass can give it a
// value. It has no option against that, so the linker sends its requests here.
#include "compiler/bridge/folding.h"
#include <llvm/IR/Constants.h>

using namespace llvm;

static thread_local bool is_poison_unfolded;

UnfoldedPoison::UnfoldedPoison()
{
    is_poison_unfolded = true;
}

UnfoldedPoison::~UnfoldedPoison()
{
    is_poison_unfolded = false;
}

static bool hasGaps(const Constant *constant)
{
    return isa<UndefValue>(constant) || constant->containsUndefOrPoisonElement();
}

// Poison that was there before is a placeholder, and LLVM counts on folding those.
static Constant *unlessPoison(Constant *folded, ArrayRef<Constant *> operands)
{
    return is_poison_unfolded && folded && hasGaps(folded) && none_of(operands, hasGaps) ? nullptr : folded;
}

#define BINARY "_ZN4llvm29ConstantFoldBinaryInstructionEjPNS_8ConstantES1_"
Constant *realBinary(unsigned, Constant *, Constant *) __asm__("__real_" BINARY);
Constant *foldBinary(unsigned, Constant *, Constant *) __asm__("__wrap_" BINARY);
Constant *foldBinary(unsigned opcode, Constant *left, Constant *right)
{
    return unlessPoison(realBinary(opcode, left, right), {left, right});
}

#define CAST "_ZN4llvm27ConstantFoldCastInstructionEjPNS_8ConstantEPNS_4TypeE"
Constant *realCast(unsigned, Constant *, Type *) __asm__("__real_" CAST);
Constant *foldCast(unsigned, Constant *, Type *) __asm__("__wrap_" CAST);
Constant *foldCast(unsigned opcode, Constant *value, Type *type)
{
    return unlessPoison(realCast(opcode, value, type), value);
}

#define SUBSCRIPT "_ZN4llvm12ConstantExpr17getExtractElementEPNS_8ConstantES2_PNS_4TypeE"
Constant *realSubscript(Constant *, Constant *, Type *) __asm__("__real_" SUBSCRIPT);
Constant *foldSubscript(Constant *, Constant *, Type *) __asm__("__wrap_" SUBSCRIPT);
Constant *foldSubscript(Constant *vector, Constant *index, Type *type)
{
    return unlessPoison(realSubscript(vector, index, type), {vector, index});
}
