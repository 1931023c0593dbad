/* The SLEEF functions that generated code may call. These deterministic entry points give a lane the
 * same bits whatever its neighbours hold, which SLEEF's plain ones do not. */
#pragma once

/* Calls X(function, accuracy in tenths of an ulp, ...) for each. */
#define SLEEF_FUNCTIONS(X, ...) \
    X(sin, u35, __VA_ARGS__)    \
    X(cos, u35, __VA_ARGS__)    \
    X(tan, u35, __VA_ARGS__) X(lgamma, u10, __VA_ARGS__) X(tgamma, u10, __VA_ARGS__)

/* Calls X(function, accuracy, isa, family, float vector, double vector, instruction set) for each. */
#define SLEEF_X86_ENTRIES(X)                          \
    SLEEF_FUNCTIONS(X, ISA_SSE42, cinz, f4, d2, sse4) \
    SLEEF_FUNCTIONS(X, ISA_AVX2, finz, f8, d4, avx2)  \
    SLEEF_FUNCTIONS(X, ISA_AVX512, finz, f16, d8, avx512f)
#define SLEEF_ARM_ENTRIES(X) SLEEF_FUNCTIONS(X, ISA_NEON, finz, f4, d2, advsimd)

/* Calls X(symbol) for an entry's float function, and then for its double one. */
#define SLEEF_SYMBOLS(X, function, accuracy, isa, family, floats, doubles, set) \
    X(Sleef_##family##_##function##floats##_##accuracy##set)                    \
    X(Sleef_##family##_##function##doubles##_##accuracy##set)
