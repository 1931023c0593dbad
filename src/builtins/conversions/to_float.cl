/* Conversions to the floating-point types. Unless the instruction can be told which way to round, a directed
 * rounding is the nearest value, moved one step if that lies on the wrong side. */
#include "builtins/conversions/conversion.h"
#include "builtins/target.h"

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

#define DEFINE_EXACT(TO, FROM)                     \
    INLINE TO round_to_##TO(FROM x, enum rounding) \
    {                                              \
        return (TO)x;                              \
    }

INLINE half narrowed(float x, enum rounding)
{
    return (half)x;
}

/* A zero that has been flushed may be many steps from x, so a subnormal is made from its bits. */
INLINE float narrowed(double x, enum rounding rounding)
{
    double size = __builtin_elementwise_abs(x);
    if (__weft_target_has_flushing() && rounding != TO_NEAREST_EVEN && size < FLT_MIN)
        return __builtin_elementwise_copysign(as_float((int)(size * 0x1p149)), (float)x);
    return (float)x;
}

#define DEFINE_FLOAT_STEP(TO, FROM)                                               \
    INLINE TO step_to_##TO(FROM x, enum rounding rounding)                        \
    {                                                                             \
        TO nearest = narrowed(x, rounding);                                       \
        return redirect(nearest, (FROM)nearest > x, (FROM)nearest < x, rounding); \
    }

/* The largest integers round to a power of two that FROM cannot hold. */
#define DEFINE_INTEGER_STEP(TO, FROM)                                     \
    INLINE TO step_to_##TO(FROM x, enum rounding rounding)                \
    {                                                                     \
        TO nearest = (TO)x;                                               \
        bool fits = nearest < (TO)INTEGER_MAX(FROM);                      \
        FROM back = fits ? (FROM)nearest : INTEGER_MAX(FROM);             \
        return redirect(nearest, !fits | (back > x), back < x, rounding); \
    }

/* Where vectors cannot convert 64 bits, each half of x becomes the fraction of a double. Their sum may be
 * rounded twice, but is still a neighbour of x, and `miss` is exact. */
#define DEFINE_LONG_STEP(TO, FROM)                                                      \
    INLINE TO step_to_##TO(FROM x, enum rounding rounding)                              \
    {                                                                                   \
        if (rounding == TO_NEAREST_EVEN)                                                \
            return (TO)x;                                                               \
        double bias = 0x1p84 + (IS_SIGNED(FROM) ? 0x1p63 : 0);                          \
        double upper = as_double((ulong)x >> 32 ^ as_ulong(bias)) - (bias + 0x1p52);    \
        double lower = as_double((uint)x | as_ulong(0x1p52));                           \
        TO neighbour = (TO)(upper + lower), miss = (TO)(upper - neighbour + lower);     \
        return redirect(neighbour, miss < 0, miss > 0, rounding);                       \
    }

#define DIRECTED(TO, FROM, suffix) __weft_lanewise_from_##FROM##suffix##_##TO
#define DEFINE_INEXACT(TO, FROM, DEFINE_STEP)                                         \
    DEFINE_STEP(TO, FROM)                                                             \
    PRIMITIVE_CONST TO DIRECTED(TO, FROM, _rtz)(FROM x);                              \
    PRIMITIVE_CONST TO DIRECTED(TO, FROM, _rtp)(FROM x);                              \
    PRIMITIVE_CONST TO DIRECTED(TO, FROM, _rtn)(FROM x);                              \
    INLINE TO round_to_##TO(FROM x, enum rounding rounding)                           \
    {                                                                                 \
        bool could_flush = __weft_target_has_flushing() && __builtin_types_compatible_p(FROM, double); \
        if (rounding == TO_NEAREST_EVEN || !__weft_target_has_directed_conversions() || could_flush) \
            return step_to_##TO(x, rounding);                                         \
        return rounding == TOWARD_ZERO ? DIRECTED(TO, FROM, _rtz)(x)                  \
               : rounding == UPWARD    ? DIRECTED(TO, FROM, _rtp)(x)                  \
                                       : DIRECTED(TO, FROM, _rtn)(x);                 \
    }

#define DEFINE_ALWAYS_EXACT(FROM) DEFINE_EXACT(float, FROM) DEFINE_EXACT(double, FROM)
DEFINE_ALWAYS_EXACT(char)
DEFINE_ALWAYS_EXACT(uchar)
DEFINE_ALWAYS_EXACT(short)
DEFINE_ALWAYS_EXACT(ushort)
DEFINE_ALWAYS_EXACT(half)
DEFINE_ALWAYS_EXACT(float)
DEFINE_EXACT(half, half)
DEFINE_EXACT(double, int)
DEFINE_EXACT(double, uint)
DEFINE_EXACT(double, double)
DEFINE_INEXACT(float, int, DEFINE_INTEGER_STEP)
DEFINE_INEXACT(float, uint, DEFINE_INTEGER_STEP)
DEFINE_INEXACT(float, long, DEFINE_LONG_STEP)
DEFINE_INEXACT(float, ulong, DEFINE_LONG_STEP)
DEFINE_INEXACT(float, double, DEFINE_FLOAT_STEP)
DEFINE_INEXACT(double, long, DEFINE_LONG_STEP)
DEFINE_INEXACT(double, ulong, DEFINE_LONG_STEP)

DEFINE_FLOAT_STEP(half, float)

INLINE half round_to_half(float x, enum rounding rounding)
{
    return step_to_half(x, rounding);
}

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
    bool is_inexact = (double)truncated != x;
    return round_to_half(as_float(as_uint(truncated) | is_inexact), rounding);
}

FOR_ALL_TYPES(DEFINE_CONVERSIONS, half, , round_to_half, TO_NEAREST_EVEN)
FOR_ALL_TYPES(DEFINE_CONVERSIONS, float, , round_to_float, TO_NEAREST_EVEN)
FOR_ALL_TYPES(DEFINE_CONVERSIONS, double, , round_to_double, TO_NEAREST_EVEN)
