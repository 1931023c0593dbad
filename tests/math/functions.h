/* Each maths function, with its reference in MPFR and the error that the specification allows it. */
#pragma once
#include <math.h>
#include <stdint.h>

#include <mpfr.h>

enum { HALF, FLOAT, DOUBLE, FORMAT_COUNT };

struct function {
    const char *call;          /* of x, y, z and the int n; `second` and `count` take further results */
    double ulps[FORMAT_COUNT]; /* 0 if the function does not exist for that type */
    double low, high;          /* where half of the samples lie: its usual range, or its hardest */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*with_int)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);
    double floor; /* smaller results are measured in the ulps of this */
};

/* ---- Where OpenCL's definition is not one of MPFR's ---- */

static int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_sqrt(result, x, rounding);
    return mpfr_ui_div(result, 1, result, rounding);
}

static int exact_recip(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_ui_div(result, 1, x, rounding);
}

static int exact_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

static int exact_gamma_sign(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    double value = mpfr_get_d(x, rounding);
    if (value <= 0 && value == floor(value))
        return mpfr_set_si(result, 0, rounding);
    return mpfr_set_si(result, value < 0 && fmod(floor(value), 2) != 0 ? -1 : 1, rounding);
}

static int exact_logb(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_set_d(result, logb(mpfr_get_d(x, rounding)), rounding);
}

static int exact_mantissa(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_exp_t exponent;
    return mpfr_frexp(&exponent, result, x, rounding);
}

static int exact_exponent(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_set_si(result, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, rounding);
}

static int exact_quotient(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    long quotient;
    mpfr_remquo(result, &quotient, x, y, rounding);
    return mpfr_set_si(result, mpfr_nan_p(result) ? 0 : quotient % 128, rounding);
}

static int exact_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    return mpfr_nan_p(y) ? mpfr_set(result, y, rounding) : mpfr_powr(result, x, y, rounding);
}

static int exact_product_error(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    mpfr_set_d(result, mpfr_get_d(x, rounding) * mpfr_get_d(y, rounding), rounding);
    return mpfr_fms(result, x, y, result, rounding);
}

/* clang-format off */
#define ROUNDED {0.5, 0.5, 0.5}
#define ROUGH {0, 8192, 0}

static const struct function functions[] = {
    {"exp(x)", {2, 3, 3}, -104, 89, .unary = mpfr_exp},
    {"exp2(x)", {2, 3, 3}, -150, 129, .unary = mpfr_exp2},
    {"exp10(x)", {2, 3, 3}, -46, 39, .unary = mpfr_exp10},
    {"expm1(x)", {2, 3, 3}, -2, 2, .unary = mpfr_expm1},
    {"log(x)", {2, 3, 3}, 0.3, 3, .unary = mpfr_log},
    {"log2(x)", {2, 3, 3}, 0.7, 0.75, .unary = mpfr_log2},
    {"log10(x)", {2, 3, 3}, 0.74, 0.75, .unary = mpfr_log10},
    {"log1p(x)", {2, 2, 2}, -1, 2, .unary = mpfr_log1p},
    {"pow(x, y)", {4, 16, 16}, -30, 30, .binary = mpfr_pow},
    {"powr(x, y)", {4, 16, 16}, 0.6, 1.6, .binary = exact_powr},
    {"pown(x, n)", {4, 16, 16}, -2, 2, .with_int = mpfr_pow_si},
    {"rootn(x, n)", {4, 16, 16}, -100, 100, .with_int = mpfr_rootn_si},
    {"sqrt(x)", ROUNDED, 0, 4, .unary = mpfr_sqrt},
    {"rsqrt(x)", {1, 2, 2}, 0, 4, .unary = exact_rsqrt},
    {"cbrt(x)", {2, 2, 2}, -8, 8, .unary = mpfr_cbrt},
    {"hypot(x, y)", {2, 4, 4}, -4, 4, .binary = mpfr_hypot},

    {"sin(x)", {2, 4, 4}, -7, 7, .unary = mpfr_sin},
    {"cos(x)", {2, 4, 4}, -7, 7, .unary = mpfr_cos},
    {"tan(x)", {2.5, 5, 5}, -7, 7, .unary = mpfr_tan},
    {"sincos(x, &second)", {2, 4, 4}, -7, 7, .unary = mpfr_sin},
    {"(sincos(x, &second), second)", {2, 4, 4}, -7, 7, .unary = mpfr_cos},
    {"sinpi(x)", {2, 4, 4}, -3, 3, .unary = mpfr_sinpi},
    {"cospi(x)", {2, 4, 4}, -3, 3, .unary = mpfr_cospi},
    {"tanpi(x)", {2, 6, 6}, -3, 3, .unary = mpfr_tanpi},
    {"asin(x)", {2, 4, 4}, -1, 1, .unary = mpfr_asin},
    {"acos(x)", {2, 4, 4}, -1, 1, .unary = mpfr_acos},
    {"atan(x)", {2, 5, 5}, -3, 3, .unary = mpfr_atan},
    {"atan2(x, y)", {2, 6, 6}, -3, 3, .binary = mpfr_atan2},
    {"asinpi(x)", {2, 5, 5}, -1, 1, .unary = mpfr_asinpi},
    {"acospi(x)", {2, 5, 5}, -1, 1, .unary = mpfr_acospi},
    {"atanpi(x)", {2, 5, 5}, -3, 3, .unary = mpfr_atanpi},
    {"atan2pi(x, y)", {2, 6, 6}, -3, 3, .binary = mpfr_atan2pi},
    {"sinh(x)", {2, 4, 4}, -2, 2, .unary = mpfr_sinh},
    {"cosh(x)", {2, 4, 4}, -90, 90, .unary = mpfr_cosh},
    {"tanh(x)", {2, 5, 5}, -2, 2, .unary = mpfr_tanh},
    {"asinh(x)", {2, 4, 4}, -2, 2, .unary = mpfr_asinh},
    {"acosh(x)", {2, 4, 4}, 1, 2, .unary = mpfr_acosh},
    {"atanh(x)", {2, 5, 5}, -1, 1, .unary = mpfr_atanh},

    {"erf(x)", {4, 16, 16}, -6, 6, .unary = mpfr_erf},
    {"erfc(x)", {4, 16, 16}, -3, 28, .unary = mpfr_erfc},
    {"tgamma(x)", {4, 16, 16}, -42, 36, .unary = mpfr_gamma},
    /* The same call under another name, for the range where doubles underflow. */
    {"tgamma(+x)", {4, 16, 16}, -190, -150, .unary = mpfr_gamma},
    /* The specification sets no bound here. Below 0 the function's zeros cost it relative accuracy. */
    {"lgamma(x)", {4, 16, 16}, -20, 20, .unary = exact_lgamma, .floor = 1},
    {"(lgamma_r(x, &count), count)", ROUNDED, -20, 20, .unary = exact_gamma_sign},

    {"fmod(x, y)", ROUNDED, -99, 99, .binary = mpfr_fmod},
    {"remainder(x, y)", ROUNDED, -99, 99, .binary = mpfr_remainder},
    {"remquo(x, y, &count)", ROUNDED, -99, 99, .binary = mpfr_remainder},
    {"(remquo(x, y, &count), count)", ROUNDED, -99, 99, .binary = exact_quotient},
    {"ceil(x)", ROUNDED, -9, 9, .unary = mpfr_rint_ceil},
    {"floor(x)", ROUNDED, -9, 9, .unary = mpfr_rint_floor},
    {"rint(x)", ROUNDED, -9, 9, .unary = mpfr_rint_roundeven},
    {"round(x)", ROUNDED, -9, 9, .unary = mpfr_rint_round},
    {"trunc(x)", ROUNDED, -9, 9, .unary = mpfr_rint_trunc},
    {"modf(x, &second)", ROUNDED, -9, 9, .unary = mpfr_frac},
    {"fract(fabs(x), &second) * copysign((T)1, x)", ROUNDED, -9, 9, .unary = mpfr_frac},
    {"(fract(x, &second), second)", ROUNDED, -9, 9, .unary = mpfr_rint_floor},
    {"logb(x)", ROUNDED, -9, 9, .unary = exact_logb},
    {"isfinite(x) && x != 0 ? (T)ilogb(x) : logb(x)", ROUNDED, -9, 9, .unary = exact_logb},
    {"frexp(x, &count)", ROUNDED, -9, 9, .unary = exact_mantissa},
    {"(frexp(x, &count), count)", ROUNDED, -9, 9, .unary = exact_exponent},
    {"ldexp(x, n)", ROUNDED, -9, 9, .with_int = mpfr_mul_2si},
    {"fdim(x, y)", ROUNDED, -9, 9, .binary = mpfr_dim},
    {"fma(x, y, -(x * y))", {0, 0, 0.5}, -9, 9, .binary = exact_product_error},
    {"fma(x, y, z)", ROUNDED, -9, 9, .ternary = mpfr_fma},

    {"half_exp(x)", ROUGH, -80, 80, .unary = mpfr_exp},
    {"half_exp10(x)", ROUGH, -30, 30, .unary = mpfr_exp10},
    {"half_log(x)", ROUGH, 0.3, 3, .unary = mpfr_log},
    {"half_log10(x)", ROUGH, 0.3, 3, .unary = mpfr_log10},
    {"half_powr(x, y)", ROUGH, 0, 30, .binary = exact_powr},
    {"half_recip(x)", ROUGH, -4, 4, .unary = exact_recip},
    {"isnormal(x) || x == 0 ? half_rsqrt(x) : rsqrt(x)", ROUGH, 0, 4, .unary = exact_rsqrt},
    {"fabs(x) < 7 ? native_sin(x) : sin(x)", {0, 16, 0}, -7, 7, .unary = mpfr_sin, .floor = 1},
    {"fabs(x) < 7 ? native_cos(x) : cos(x)", {0, 16, 0}, -7, 7, .unary = mpfr_cos, .floor = 1},
};
/* clang-format on */
