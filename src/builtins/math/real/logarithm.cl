/* Logarithms. */
#include "builtins/math/logarithm.h"

OVERLOAD real log(real x)
{
    return log_of_parts(reduce_for_log(x));
}

/* A change of base magnifies errors, so these two keep the small part apart until the end. */
OVERLOAD real log2(real x)
{
    struct reduced parts = reduce_for_log(x);
    return mul_add(add_log1p_excess(parts.rest, -0.0f), M_LOG2E, fused(parts.rest, M_LOG2E, parts.exponent));
}

OVERLOAD real log10(real x)
{
    struct reduced parts = reduce_for_log(x);
    real small = mul_add(add_log1p_excess(parts.rest, -0.0f), M_LOG10E, parts.exponent * LOG10_2_LOW);
    return mul_add(parts.exponent, LOG10_2_HIGH, fused(parts.rest, M_LOG10E, small));
}

OVERLOAD real log1p(real x)
{
    return with_sign(log_of_parts(reduce_for_log1p(x)), x);
}
