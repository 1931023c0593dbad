/* All that generated code may call by name. Nothing else is looked up, least of all in the host process. */
#pragma once

/* Any of SLEEF's functions. */
#define SLEEF_PREFIX "Sleef_"

#define FLOAT_AND_DOUBLE(X, name) X(name) X(name##f)

/* What LLVM's back ends call where an instruction set lacks an operation. */
/* clang-format off */
#define RUNTIME_IMPORTS(X) \
    X(memcpy) X(memmove) X(memset) X(memcmp) X(bcmp) \
    X(__divti3) X(__udivti3) X(__modti3) X(__umodti3) X(__powisf2) X(__powidf2) \
    FLOAT_AND_DOUBLE(X, fma) FLOAT_AND_DOUBLE(X, fmod) FLOAT_AND_DOUBLE(X, fmin) FLOAT_AND_DOUBLE(X, fmax) \
    FLOAT_AND_DOUBLE(X, ldexp) FLOAT_AND_DOUBLE(X, frexp) FLOAT_AND_DOUBLE(X, round) FLOAT_AND_DOUBLE(X, sqrt) \
    FLOAT_AND_DOUBLE(X, sin) FLOAT_AND_DOUBLE(X, cos) FLOAT_AND_DOUBLE(X, tan) FLOAT_AND_DOUBLE(X, sincos) \
    FLOAT_AND_DOUBLE(X, exp) FLOAT_AND_DOUBLE(X, exp2) FLOAT_AND_DOUBLE(X, exp10) FLOAT_AND_DOUBLE(X, pow) \
    FLOAT_AND_DOUBLE(X, log) FLOAT_AND_DOUBLE(X, log2) FLOAT_AND_DOUBLE(X, log10)

/* AArch64 converts halves with instructions, and its libraries lack these. */
#define X86_IMPORTS(X) X(__extendhfsf2) X(__extendhfdf2) X(__truncsfhf2) X(__truncdfhf2)
/* clang-format on */
