/* Conversions to the floating-point types. A directed rounding is the nearest value, moved one step if
 * that lies on the wrong side. The processor's rounding mode is never changed. */
#include "builtins/conversions/conversion.h"

/* `is_above` and `is_below` compare `nearest` with the exact value. */
#define DEFINE_REDIRECT(T)                                                             \
    INLINE T redirect(T nearest, bool is_above, bool is_below, enum rounding rounding) \
    {                                                                                  \
        SIGNED(T) bits = AS(SIGNED(T), nearest);                                       \
        bool is_negative = bits < 0;                                                   \
        bool goes_up = rounding == UPWARD || (rounding == TOWARD_ZERO && is_negative); \
        bool moves = rounding != TO_NEAREST_EVEN && (goes_up ? is_below : is_above);   \
        UNSIGNED(T) moved = (UNSIGNED(T))bits + (goes_up == is_negative ? -1 : 1);     \
        return moves ? AS(T, moved) : nearest;                                         \
    }
FOR_FLOAT_TYPES(DEFINE_REDIRECT)

#define DEFINE_FROM_FLOAT(TO, FROM)                                               \
    INLINE TO round_to_##TO(FROM x, enum rounding rounding)                       \
    {                                                                             \
        TO nearest = (TO)x;                                                       \
        if (sizeof(TO) >= sizeof(FROM))                                           \
            return nearest;                                                       \
        return redirect(nearest, (FROM)nearest > x, (FROM)nearest < x, rounding); \
    }

/* The largest integers round to a power of two that FROM cannot hold. */
#define DEFINE_FROM_INTEGER(TO, FROM)                                     \
    INLINE TO round_to_##TO(FROM x, enum rounding rounding)               \
    {                                                                     \
        TO nearest = (TO)x;                                               \
        if (VALUE_BITS(FROM) <= PRECISION(TO))                            \
            return nearest;                                               \
        bool fits = nearest < (TO)INTEGER_MAX(FROM);                      \
        FROM back = fits ? (FROM)nearest : INTEGER_MAX(FROM);             \
        return redirect(nearest, !fits | (back > x), back < x, rounding); \
    }

FOR_FLOAT_TYPES(DEFINE_FROM_FLOAT, float)
FOR_FLOAT_TYPES(DEFINE_FROM_FLOAT, double)
FOR_INTEGER_TYPES(DEFINE_FROM_INTEGER, float)
FOR_INTEGER_TYPES(DEFINE_FROM_INTEGER, double)
DEFINE_FROM_FLOAT(half, half)
DEFINE_FROM_FLOAT(half, float)

/* Processors make halves only from floats. Any integer that a float rounds is past the largest half. */
#define DEFINE_HALF_FROM_INTEGER(FROM)                        \
    INLINE half round_to_half(FROM x, enum rounding rounding) \
    {                                                         \
        return round_to_half((float)x, rounding);             \
    }
FOR_INTEGER_TYPES(DEFINE_HALF_FROM_INTEGER)

/* Rounding to odd first keeps the second rounding right (Boldo and Melquiond, 2008). */
INLINE half round_to_half(double x, enum rounding rounding)
{
    float truncated = round_to_float(x, TOWARD_ZERO);
    bool is_inexact = (double)(float)x != x;
    return round_to_half(as_float(as_uint(truncated) | is_inexact), rounding);
}

FOR_ALL_TYPES(DEFINE_CONVERSIONS, half, , round_to_half, TO_NEAREST_EVEN)
FOR_ALL_TYPES(DEFINE_CONVERSIONS, float, , round_to_float, TO_NEAREST_EVEN)
FOR_ALL_TYPES(DEFINE_CONVERSIONS, double, , round_to_double, TO_NEAREST_EVEN)
