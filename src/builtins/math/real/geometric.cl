/* The geometric functions. The helpers take four elements, and use the first `count`. */
#include "builtins/math/roots.h"

typedef VECTOR(REAL, 2) real2;
typedef VECTOR(REAL, 3) real3;
typedef VECTOR(REAL, 4) real4;

INLINE real sum_of_products(real4 a, real4 b, int count)
{
    real sum = a.x * b.x;
#pragma unroll
    for (int i = 1; i < count; i++)
        sum = mul_add(a[i], b[i], sum);
    return sum;
}

INLINE real length_of(real4 v, int count)
{
    real squares = sum_of_products(v, v, count), factor = 1;
    if (RARELY(!is_safe_sum(squares))) {
        v *= rescue_factor(squares);
        factor = inverse_rescue_factor(squares);
        squares = sum_of_products(v, v, count);
    }
    return square_root(squares) * factor;
}

INLINE real direction_at_infinity(real x)
{
    return is_infinite(x) ? with_sign(1, x) : 0 * x;
}

INLINE real4 direction_of(real4 v, int count)
{
    real squares = sum_of_products(v, v, count);
    if (RARELY(!is_safe_sum(squares))) {
        v *= rescue_factor(squares);
        bool has_infinity = sum_of_products(v, v, count) == INFINITY;
#pragma unroll
        for (int i = 0; i < count; i++)
            v[i] = has_infinity ? direction_at_infinity(v[i]) : v[i];
        squares = at_least(sum_of_products(v, v, count), SMALLEST_NORMAL); /* zeros stay zeros */
    }
    return v * inverse_root(squares);
}

#define DEFINE_FOR_WIDTH(N, widen, narrow)           \
    OVERLOAD real dot(real##N a, real##N b)          \
    {                                                \
        return sum_of_products(a.widen, b.widen, N); \
    }                                                \
    OVERLOAD real length(real##N v)                  \
    {                                                \
        return length_of(v.widen, N);                \
    }                                                \
    OVERLOAD real distance(real##N a, real##N b)     \
    {                                                \
        return length(a - b);                        \
    }                                                \
    OVERLOAD real##N normalize(real##N v)            \
    {                                                \
        return direction_of(v.widen, N).narrow;      \
    }

DEFINE_FOR_WIDTH(2, xyxy, xy)
DEFINE_FOR_WIDTH(3, xyzx, xyz)
DEFINE_FOR_WIDTH(4, xyzw, xyzw)

OVERLOAD real dot(real a, real b)
{
    return a * b;
}

OVERLOAD real length(real x)
{
    return magnitude(x);
}

OVERLOAD real distance(real a, real b)
{
    return magnitude(a - b);
}

OVERLOAD real normalize(real x)
{
    return magnitude(x) > 0 ? with_sign(1, x) : x;
}

/* Not contracted, so that parallel vectors give exactly 0. */
OVERLOAD real3 cross(real3 a, real3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

OVERLOAD real4 cross(real4 a, real4 b)
{
    return (real4)(cross(a.xyz, b.xyz), 0);
}
