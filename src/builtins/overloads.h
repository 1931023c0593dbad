/* Stamps out a builtin's overloads, so that each function is written once. */
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define OVERLOAD __attribute__((overloadable))
/* A helper that is inlined when the library is built, so that its constant arguments fold. */
#define INLINE static inline __attribute__((overloadable, always_inline, unused))

/* ---- Names of types. T is a scalar type, and N is a width or empty for a scalar. ---- */

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#define VECTOR(T, N) PASTE(T, N)

/* The integer types as large as T. */
#define SIGNED(T) PASTE(SIGNED_, T)
#define UNSIGNED(T) PASTE(u, SIGNED(T))
#define SIGNED_char char
#define SIGNED_uchar char
#define SIGNED_short short
#define SIGNED_ushort short
#define SIGNED_int int
#define SIGNED_uint int
#define SIGNED_long long
#define SIGNED_ulong long
#define SIGNED_half short
#define SIGNED_float int
#define SIGNED_double long

#define BITS(T) (8 * (int)sizeof(T))
#define AS(T, x) __builtin_astype(x, T)

/* ---- Lists. Each calls M once for each entry, with the entry as its last argument. ---- */

#define FOR_VECTOR_WIDTHS(M, ...) \
    M(__VA_ARGS__, 2) M(__VA_ARGS__, 3) M(__VA_ARGS__, 4) M(__VA_ARGS__, 8) M(__VA_ARGS__, 16)
#define FOR_WIDTHS(M, ...) M(__VA_ARGS__, ) FOR_VECTOR_WIDTHS(M, __VA_ARGS__)

#define APPLY(M, last, ...) M(__VA_ARGS__ __VA_OPT__(, ) last)
#define FOR_SIGNED_TYPES(M, ...) \
    APPLY(M, char, __VA_ARGS__)  \
    APPLY(M, short, __VA_ARGS__) APPLY(M, int, __VA_ARGS__) APPLY(M, long, __VA_ARGS__)
#define FOR_UNSIGNED_TYPES(M, ...) \
    APPLY(M, uchar, __VA_ARGS__)   \
    APPLY(M, ushort, __VA_ARGS__) APPLY(M, uint, __VA_ARGS__) APPLY(M, ulong, __VA_ARGS__)
#define FOR_FLOAT_TYPES(M, ...) \
    APPLY(M, half, __VA_ARGS__) APPLY(M, float, __VA_ARGS__) APPLY(M, double, __VA_ARGS__)
#define FOR_INTEGER_TYPES(M, ...) FOR_SIGNED_TYPES(M, __VA_ARGS__) FOR_UNSIGNED_TYPES(M, __VA_ARGS__)
#define FOR_ALL_TYPES(M, ...) FOR_INTEGER_TYPES(M, __VA_ARGS__) FOR_FLOAT_TYPES(M, __VA_ARGS__)

/* OpenCL C 1.2 passes pointers in their named address space, and later versions as generic ones. */
#define FOR_WRITABLE_SPACES(M, ...) \
    M(__VA_ARGS__, global) M(__VA_ARGS__, local) M(__VA_ARGS__, private) M(__VA_ARGS__, generic)
#define FOR_READABLE_SPACES(M, ...) FOR_WRITABLE_SPACES(M, __VA_ARGS__) M(__VA_ARGS__, constant)

/* ---- Functions that are one expression of x, or of x and y. ---- */

#define DEFINE_UNARY(R, name, T, expression) \
    OVERLOAD R name(T x)                     \
    {                                        \
        return expression;                   \
    }
#define DEFINE_BINARY(R, name, T, expression) \
    OVERLOAD R name(T x, T y)                 \
    {                                         \
        return expression;                    \
    }

/* ---- Vector overloads that call the overloads of their two parts. ---- */

/* Calls M(..., width, width of the low part, its swizzle, width of the high part, its swizzle). */
#define FOR_SPLITS(M, ...)          \
    M(__VA_ARGS__, 2, , s0, , s1)   \
    M(__VA_ARGS__, 3, 2, s01, , s2) \
    M(__VA_ARGS__, 4, 2, lo, 2, hi) \
    M(__VA_ARGS__, 8, 4, lo, 4, hi) \
    M(__VA_ARGS__, 16, 8, lo, 8, hi)

#define SPLIT_UNARY(R, name, X, N, LOW_N, low, HIGH_N, high) \
    OVERLOAD VECTOR(R, N) name(VECTOR(X, N) x)               \
    {                                                        \
        return (VECTOR(R, N))(name(x.low), name(x.high));    \
    }
#define SPLIT_BINARY(R, name, X, Y, N, LOW_N, low, HIGH_N, high)         \
    OVERLOAD VECTOR(R, N) name(VECTOR(X, N) x, VECTOR(Y, N) y)           \
    {                                                                    \
        return (VECTOR(R, N))(name(x.low, y.low), name(x.high, y.high)); \
    }
#define SPLIT_TERNARY(R, name, X, Y, Z, N, LOW_N, low, HIGH_N, high)                    \
    OVERLOAD VECTOR(R, N) name(VECTOR(X, N) x, VECTOR(Y, N) y, VECTOR(Z, N) z)          \
    {                                                                                   \
        return (VECTOR(R, N))(name(x.low, y.low, z.low), name(x.high, y.high, z.high)); \
    }

/* Given the scalar `R name(X)`, `R name(X, Y)` or `R name(X, Y, Z)`, these define it for every vector. */
#define VECTORIZE_UNARY(R, name, X) FOR_SPLITS(SPLIT_UNARY, R, name, X)
#define VECTORIZE_BINARY(R, name, X, Y) FOR_SPLITS(SPLIT_BINARY, R, name, X, Y)
#define VECTORIZE_TERNARY(R, name, X, Y, Z) FOR_SPLITS(SPLIT_TERNARY, R, name, X, Y, Z)
