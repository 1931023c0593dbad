/* The error and gamma functions. */
#include "builtins/math/exponential.h"
#include "builtins/math/logarithm.h"

#define ERF_LIMIT PICK(4, 6) /* from here on, erf rounds to 1 */
#define STIRLING_START 8
#define DUPLICATION_START (-150)
#define HALF_LOG_TWO_PI 0.91893853320467274178

/* Past this, the recurrence would gather too many rounding errors. */
#define RECURRENCE_LIMIT 16

INLINE real erf_in_two_ranges(real size)
{
    real beyond_one = at_most(size, ERF_LIMIT) - 1;
    real large = 1 - binary_exponential(POLYNOMIAL(erf_tail, beyond_one));
    real small = POLYNOMIAL(erf, size * size) * size;
    return size < 1 ? small : large;
}

#if IS_DOUBLE
/* 1 / erfc is a polynomial to the eighth power, as in formula 7.1.28 of Abramowitz and Stegun. The squarings
 * keep its leading term apart, so that small results keep their digits. */
INLINE real erf_in_one_range(real size)
{
    size = at_most(size, ERF_LIMIT);
    real lead = 8, excess = POLYNOMIAL(erf_root, size) * size;
#pragma unroll
    for (int i = 0; i < 3; i++, lead *= lead)
        excess *= excess + 2 * lead;
    return excess / (excess + lead);
}
#endif

OVERLOAD real erf(real x)
{
#if IS_DOUBLE
    if (!HAS_TABLES) /* which would make the exponential cheaper than a division */
        return with_sign(erf_in_one_range(magnitude(x)), x);
#endif
    return with_sign(erf_in_two_ranges(magnitude(x)), x);
}

/* factor exp(-size^2), where the result is not far below the subnormals. */
INLINE real times_gaussian(real factor, real size)
{
    real square = size * size, excess = fused(-size, size, square);
    if (HAS_TABLES)
        return exponential(-square) * mul_add(excess, factor, factor);
    /* A power of 2 in two parts needs no branch for underflow. */
    struct reduced parts = reduce_for_exp(-square);
    real rest = parts.rest + excess;
    return mul_add(POLYNOMIAL(exp, rest), rest, 1) * power_of_two(parts.exponent + 64) * (factor * 0x1p-64f);
}

OVERLOAD real erfc(real x)
{
    real size = at_most(magnitude(x), PICK(10.125f, 27.375));
    real tail = times_gaussian(POLYNOMIAL(erfc_numerator, size) / POLYNOMIAL(erfc_denominator, size), size);
    return x < 0 ? 2 - tail : tail;
}

/* Gamma(x) is Gamma(2 + rest) times `product`, or over it if `is_below`. */
struct recurrence {
    real rest, product;
    bool is_below;
};

INLINE struct recurrence step_to_two(real x)
{
    real nearest = nearest_integer(x);
    struct recurrence steps = {.rest = x - nearest, .product = 1, .is_below = nearest < 2};
    real factor = steps.is_below ? x : 2 + steps.rest;
    for (real count = magnitude(nearest - 2); count > 0; count--, factor++)
        steps.product *= factor;
    return steps;
}

INLINE bool is_pole(real x)
{
    return x <= 0 && nearest_integer(x) == x;
}

INLINE bool is_gamma_negative(real x)
{
    real half_floor = 0.5f * integer_below(at_most(x, 0));
    return integer_below(half_floor) < half_floor;
}

/* SLEEF's float version is not accurate enough, and its underflows have no sign. Its double version loses
 * digits below -170, so Legendre's duplication formula halves such an x. */
INLINE real far_gamma(real x)
{
    bool is_halved = IS_DOUBLE && x < DUPLICATION_START;
    real gamma = __weft_lanewise_sleef_tgamma_u10_double(is_halved ? 0.5f * x : x);
    if (RARELY(is_halved))
        gamma = gamma * __weft_lanewise_sleef_tgamma_u10_double(0.5f * x + 0.5f) * (M_2_SQRTPI / 4) *
                binary_exponential(x);
    return with_sign(gamma, is_gamma_negative(x) ? -1 : 1);
}

OVERLOAD real tgamma(real x)
{
    struct recurrence steps = step_to_two(limit_size(x, RECURRENCE_LIMIT));
    real near_two = mul_add(POLYNOMIAL(gamma, steps.rest), steps.rest, 1);
    real result = steps.is_below ? near_two / steps.product : near_two * steps.product;
    if (RARELY(magnitude(x) > RECURRENCE_LIMIT))
        result = far_gamma(x);
    return is_pole(x) && x != 0 ? NAN : result;
}

OVERLOAD real lgamma(real x)
{
    bool is_large = x > STIRLING_START;
    struct recurrence steps = step_to_two(is_large ? 2 : at_least(x, -RECURRENCE_LIMIT));
    real logarithm = log_of_parts(reduce_for_log(is_large ? x : magnitude(steps.product)));
    real small = mul_add(POLYNOMIAL(lgamma, steps.rest), steps.rest, steps.is_below ? -logarithm : logarithm);
    real inverse = 1 / x;
    real correction = mul_add(POLYNOMIAL(stirling, inverse * inverse), inverse, HALF_LOG_TWO_PI - 0.5);
    real result = is_large ? mul_add(x - 0.5f, logarithm - 1, correction) : small;
    if (RARELY(x < -RECURRENCE_LIMIT))
        result = LANEWISE(sleef_lgamma_u10)(x);
    return result;
}

OVERLOAD real lgamma_r(real x, int *sign)
{
    int away_from_poles = is_gamma_negative(x) ? -1 : 1;
    *sign = is_pole(x) ? 0 : away_from_poles;
    return lgamma(x);
}
