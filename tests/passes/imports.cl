// Whatever a back end calls for the arithmetic and conversions of any type is in abi/imports.h.
// RUN: for isa in sse4.2 avx2 avx512 neon; do weftc --isa $isa --lanes 4 %s; done

#define CONVERT(T, U) ((global U *)out)[i++ * 64] = (U)x;
#define COMPARE(operator) ((global int *)out)[i++ * 64] = x operator y;
#define RESULT(T, value) ((global T *)out)[i++ * 64] = value;

#define DEFINE(name, T, ...)                                                                               \
    kernel void name(global char *out, global T *in)                                                       \
    {                                                                                                      \
        size_t i = get_global_id(0);                                                                       \
        T x = in[i], y = in[i + 1];                                                                        \
        CONVERT(T, half) CONVERT(T, float) CONVERT(T, double) CONVERT(T, long double) CONVERT(T, char)     \
        CONVERT(T, int) CONVERT(T, uint) CONVERT(T, long) CONVERT(T, ulong) CONVERT(T, long long)          \
        CONVERT(T, unsigned long long) CONVERT(T, _BitInt(70)) CONVERT(T, unsigned _BitInt(70))            \
        COMPARE(==) COMPARE(!=) COMPARE(<) COMPARE(<=) COMPARE(>) COMPARE(>=)                              \
        RESULT(T, x + y) RESULT(T, x - y) RESULT(T, x * y) RESULT(T, x / y) RESULT(T, x * y + x) __VA_ARGS__ \
    }
#define REAL(name, T) DEFINE(name, T, RESULT(int, __builtin_isunordered(x, y)))
#define INTEGER(name, T)                                                                                   \
    DEFINE(name, T, RESULT(T, x % y) RESULT(T, x << y) RESULT(T, x >> y) RESULT(T, __builtin_mul_overflow(x, y, &x)))

REAL(halves, half)
REAL(floats, float)
REAL(doubles, double)
REAL(quads, long double)
INTEGER(ints, int)
INTEGER(uints, uint)
INTEGER(longs, long)
INTEGER(ulongs, ulong)
INTEGER(wide, long long)
INTEGER(unsigned_wide, unsigned long long)
INTEGER(odd, _BitInt(70))
