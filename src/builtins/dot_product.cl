/* cl_khr_integer_dot_product. */
#include "builtins/overloads.h"

/* `signs` names the signedness of X and Y in the packed forms. */
#define DEFINE_DOT_PRODUCTS(R, X, Y, signs)                               \
    OVERLOAD R dot(X x, Y y)                                              \
    {                                                                     \
        return x.s0 * y.s0 + x.s1 * y.s1 + x.s2 * y.s2 + x.s3 * y.s3;     \
    }                                                                     \
    OVERLOAD R dot_acc_sat(X x, Y y, R sum)                               \
    {                                                                     \
        return add_sat(dot(x, y), sum);                                   \
    }                                                                     \
    OVERLOAD R dot_4x8packed_##signs##_##R(uint x, uint y)                \
    {                                                                     \
        return dot(as_##X(x), as_##Y(y));                                 \
    }                                                                     \
    OVERLOAD R dot_acc_sat_4x8packed_##signs##_##R(uint x, uint y, R sum) \
    {                                                                     \
        return dot_acc_sat(as_##X(x), as_##Y(y), sum);                    \
    }

DEFINE_DOT_PRODUCTS(uint, uchar4, uchar4, uu)
DEFINE_DOT_PRODUCTS(int, char4, char4, ss)
DEFINE_DOT_PRODUCTS(int, uchar4, char4, us)
DEFINE_DOT_PRODUCTS(int, char4, uchar4, su)
