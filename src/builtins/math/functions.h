/* The maths and common functions by signature. Each list calls M(T, name) for every entry. */
#pragma once
#include "builtins/overloads.h"

/* clang-format off */
/* Their half versions work in float. */
#define FOR_UNARY_FUNCTIONS(M, T)                                                                      \
    M(T, exp) M(T, exp2) M(T, exp10) M(T, expm1) M(T, log) M(T, log2) M(T, log10) M(T, log1p)          \
    M(T, sin) M(T, cos) M(T, tan) M(T, sinpi) M(T, cospi) M(T, tanpi)                                  \
    M(T, asin) M(T, acos) M(T, atan) M(T, asinpi) M(T, acospi) M(T, atanpi)                            \
    M(T, sinh) M(T, cosh) M(T, tanh) M(T, asinh) M(T, acosh) M(T, atanh)                               \
    M(T, sqrt) M(T, rsqrt) M(T, cbrt) M(T, erf) M(T, erfc) M(T, tgamma) M(T, lgamma)                   \
    M(T, ceil) M(T, floor) M(T, rint) M(T, round) M(T, trunc) M(T, logb)                               \
    M(T, sign) M(T, degrees) M(T, radians)
#define FOR_BINARY_FUNCTIONS(M, T)                                                                     \
    M(T, pow) M(T, powr) M(T, hypot) M(T, atan2) M(T, atan2pi) M(T, fmod) M(T, remainder)              \
    M(T, fmax) M(T, fmin) M(T, maxmag) M(T, minmag) M(T, fdim) M(T, max) M(T, min) M(T, step)
#define FOR_TERNARY_FUNCTIONS(M, T) M(T, mad) M(T, clamp) M(T, mix) M(T, smoothstep)
#define FOR_FUNCTIONS_WITH_INT(M, T) M(T, ldexp) M(T, pown) M(T, rootn)

/* These are for float only, and each comes as native_ and as half_. */
#define FOR_FAST_UNARY_FUNCTIONS(M, T)                                                                 \
    M(T, sin) M(T, cos) M(T, tan) M(T, exp) M(T, exp2) M(T, exp10) M(T, log) M(T, log2) M(T, log10)    \
    M(T, recip) M(T, rsqrt) M(T, sqrt)
#define FOR_FAST_BINARY_FUNCTIONS(M, T) M(T, divide) M(T, powr)
/* clang-format on */
