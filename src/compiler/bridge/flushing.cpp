// LLVM folds some constants without regard to a function's mode for subnormals, and finds a result tiny by
// another rule than x86's. All its folding comes down to a few operations, which the linker sends here.
// LLVM's query of a function's mode comes here too: an attribute would also hold for halves, and each new
// function would need it.
#include "compiler/bridge/flushing.h"
#include <llvm/ADT/APFloat.h>
#include <llvm/IR/Function.h>

using namespace llvm;
using Real = detail::IEEEFloat;
using Status = APFloat::opStatus;

static thread_local bool is_flushing;

void bridge_flush_when_folding(bool flushes)
{
    is_flushing = flushes;
}

static bool isFlushed(const fltSemantics &format)
{
    return is_flushing && (&format == &APFloat::IEEEsingle() || &format == &APFloat::IEEEdouble());
}

// Of a dynamic mode, LLVM assumes nothing.
#define MODE "_ZNK4llvm8Function15getDenormalModeERKNS_12fltSemanticsE"
DenormalMode realMode(const Function &, const fltSemantics &) __asm__("__real_" MODE);
DenormalMode findMode(const Function &, const fltSemantics &) __asm__("__wrap_" MODE);
DenormalMode findMode(const Function &function, const fltSemantics &format)
{
    return isFlushed(format) ? DenormalMode(DenormalMode::Dynamic, DenormalMode::IEEE)
                             : realMode(function, format);
}

// `compute(x, n)` turns x into 2^n times the result. A result is tiny if it would be below the smallest
// normal number with an unbounded exponent, so one that has been rounded to that number is done again,
// doubled.
template <class Number, class Compute> static Status computeFlushed(Number &result, Compute compute)
{
    Number doubled = result;
    const Status status = compute(result, 0);
    bool is_tiny = result.isDenormal();
    if (result.isSmallestNormalized() && status != APFloat::opOK) {
        compute(doubled, 1);
        is_tiny = ilogb(doubled) == ilogb(result);
    }
    if (!is_tiny)
        return status;
    const bool is_negative = result.isNegative();
    result = Number(result.getSemantics());
    if (is_negative)
        result.changeSign();
    return Status(APFloat::opUnderflow | APFloat::opInexact);
}

template <class Number> static Number scaled(const Number &number, int exponent)
{
    return exponent ? scalbn(number, exponent, RoundingMode::NearestTiesToEven) : number;
}

#define BINARY(name) "_ZN4llvm6detail9IEEEFloat" #name "ERKS1_NS_12RoundingModeE"
#define WRAP_BINARY(name, is_sum)                                                          \
    Status real##name(Real &, const Real &, RoundingMode) __asm__("__real_" BINARY(name)); \
    Status fold##name(Real &, const Real &, RoundingMode) __asm__("__wrap_" BINARY(name)); \
    Status fold##name(Real &left, const Real &right, RoundingMode mode)                    \
    {                                                                                      \
        if (!isFlushed(left.getSemantics()))                                               \
            return real##name(left, right, mode);                                          \
        return computeFlushed(left, [right, mode](Real &x, int n) {                        \
            return real##name(x = scaled(x, n), scaled(right, (is_sum) ? n : 0), mode);    \
        });                                                                                \
    }

WRAP_BINARY(3add, true)
WRAP_BINARY(8subtract, true)
WRAP_BINARY(8multiply, false)
WRAP_BINARY(6divide, false)

#define FMA "_ZN4llvm6detail9IEEEFloat16fusedMultiplyAddERKS1_S3_NS_12RoundingModeE"
Status realFma(Real &, const Real &, const Real &, RoundingMode) __asm__("__real_" FMA);
Status foldFma(Real &, const Real &, const Real &, RoundingMode) __asm__("__wrap_" FMA);
Status foldFma(Real &left, const Real &right, const Real &addend, RoundingMode mode)
{
    if (!isFlushed(left.getSemantics()))
        return realFma(left, right, addend, mode);
    return computeFlushed(left, [right, addend, mode](Real &x, int n) {
        return realFma(x = scaled(x, n), right, scaled(addend, n), mode);
    });
}

// An exact conversion stays as it is, since that is also how LLVM asks whether a constant fits a type.
#define CONVERT "_ZN4llvm7APFloat7convertERKNS_12fltSemanticsENS_12RoundingModeEPb"
Status realConvert(APFloat &, const fltSemantics &, RoundingMode, bool *) __asm__("__real_" CONVERT);
Status foldConvert(APFloat &, const fltSemantics &, RoundingMode, bool *) __asm__("__wrap_" CONVERT);
Status foldConvert(APFloat &number, const fltSemantics &format, RoundingMode mode, bool *is_inexact)
{
    auto convert = [&](APFloat &x, int n) { return realConvert(x = scaled(x, n), format, mode, is_inexact); };
    APFloat trial = number;
    if (!isFlushed(format) || convert(trial, 0) == APFloat::opOK)
        return convert(number, 0);
    const Status status = computeFlushed(number, convert);
    *is_inexact = true;
    return status;
}
