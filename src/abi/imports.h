/* All that generated code may call by name. Nothing else is looked up, least of all in the host process. */
#pragma once

/* Any of SLEEF's functions. */
#define SLEEF_PREFIX "Sleef_"

/* Makes strings of the lists below. */
#define IMPORT_NAME(name) #name,

/* What LLVM's back ends call where an instruction set lacks an operation. Each is exact or correctly rounded,
 * so it agrees with LLVM's folding of constants. `long long` has 128 bits, and `long double` too. */
/* clang-format off */
#define CONVERSIONS(X, real, integer) \
    X(__fix##real##integer) X(__fixuns##real##integer) X(__float##integer##real) X(__floatun##integer##real)

#define RUNTIME_IMPORTS(X) \
    X(memcpy) X(memmove) X(memset) X(memcmp) X(bcmp) \
    X(fma) X(fmaf) X(fmin) X(fminf) X(fmax) X(fmaxf) X(round) X(roundf) X(sqrt) X(sqrtf) \
    X(__divti3) X(__udivti3) X(__modti3) X(__umodti3) X(__multi3) X(__ashlti3) X(__ashrti3) X(__lshrti3) \
    CONVERSIONS(X, hf, ti) CONVERSIONS(X, sf, ti) CONVERSIONS(X, df, ti) \
    CONVERSIONS(X, tf, si) CONVERSIONS(X, tf, di) CONVERSIONS(X, tf, ti) \
    X(__addtf3) X(__subtf3) X(__multf3) X(__divtf3) \
    X(__eqtf2) X(__netf2) X(__lttf2) X(__letf2) X(__gttf2) X(__getf2) X(__unordtf2) \
    X(__extendhftf2) X(__extendsftf2) X(__extenddftf2) X(__trunctfhf2) X(__trunctfsf2) X(__trunctfdf2)

/* AArch64 converts halves with instructions, and its libraries lack these. On x86-64, a fused multiply-add of
 * `long double` has the name of its type. */
#define X86_IMPORTS(X) X(__extendhfsf2) X(__extendhfdf2) X(__truncsfhf2) X(__truncdfhf2) X(fmaf128)
#define AARCH64_IMPORTS(X) X(fmal)
/* clang-format on */
