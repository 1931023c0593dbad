// Works round LLVM 22, which takes `a < b ? b : a` for a maximum and then rebuilds it with the operands the
// other way round, so that it gives the other zero. The linker sends its question here, and no choice between
// floating-point values counts as a pattern. tests/passes/llvm_select.ll shows when this can go.
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

#define MATCH_SELECT_PATTERN "_ZN4llvm18matchSelectPatternEPNS_5ValueERS1_S2_PNS_11Instruction7CastOpsEj"

SelectPatternResult matchAnyPattern(Value *, Value *&, Value *&, Instruction::CastOps *,
                                    unsigned) __asm__("__real_" MATCH_SELECT_PATTERN);
SelectPatternResult matchIntegerPattern(Value *, Value *&, Value *&, Instruction::CastOps *,
                                        unsigned) __asm__("__wrap_" MATCH_SELECT_PATTERN);

SelectPatternResult matchIntegerPattern(Value *select, Value *&left, Value *&right,
                                        Instruction::CastOps *cast, unsigned depth)
{
    const SelectPatternResult pattern = matchAnyPattern(select, left, right, cast, depth);
    if (pattern.Flavor == SPF_FMINNUM || pattern.Flavor == SPF_FMAXNUM)
        return {SPF_UNKNOWN, SPNB_NA, false};
    return pattern;
}
