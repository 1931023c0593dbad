/* As much of OpenCL C as the random kernels use, in C for the host. It follows the specification and the
 * manual's defined values, and shares nothing with the driver's builtins. */
#pragma once
#include "work_items.h"

#define FUNCTION static inline __attribute__((overloadable))

/* ---- The language ---- */

#define kernel
#define global
#define local
#define private
#define printf(text) 0 /* which is empty */
#define constant const
#define intel_reqd_sub_group_size(size) used
#define INFINITY __builtin_inff()

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint, atomic_uint;
typedef unsigned long ulong, size_t;
typedef __int128 int128;
typedef unsigned __int128 uint128;

/* The spellings of dialect.py. */
#define VECTOR(T, ...) ((T){__VA_ARGS__})
#define TO_INTEGER(T, x) convert_##T(x)
#define SHIFT_LEFT shift_left
#define SHIFT_RIGHT shift_right
#define DIVIDE divide
#define REMAINDER remainder_of
#define LOCAL_VARIABLE static
#define GROUPS_RUN_TOGETHER false
#define PAUSE oracle_pause()
#define MISALIGNED(space, T, row, at) \
    (((struct __attribute__((packed)) { T it; } *)((char *)(row) + (at)))->it)
#define UNSET = {0}
/* Coroutines have no active lanes, so the kernel says what the answers come to. */
#define ACTIVE_LANES(expected) (expected)
#define FIRST_ACTIVE(x) (x)

#define EACH_WIDTH(X, ...) \
    X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
/* With the unsigned type of the same size, and the range. */
#define EACH_INTEGER(X)                         \
    X(char, uchar, -128, 127)                   \
    X(uchar, uchar, 0, 255)                     \
    X(short, ushort, -32768, 32767)             \
    X(ushort, ushort, 0, 65535)                 \
    X(int, uint, -__INT_MAX__ - 1, __INT_MAX__) \
    X(uint, uint, 0, ~0u) X(long, ulong, -__LONG_MAX__ - 1, __LONG_MAX__) X(ulong, ulong, 0, ~0ul)

#define LANEWISE(N, T, lane)        \
    {                               \
        T##N result = 0;            \
        for (int i = 0; i < N; i++) \
            result[i] = lane;       \
        return result;              \
    }

#define DECLARE_VECTOR(N, T)                                                    \
    typedef T T##N __attribute__((ext_vector_type(N)));                         \
    FUNCTION T##N vload##N(size_t at, const T *p) LANEWISE(N, T, p[at * N + i]) \
        FUNCTION void vstore##N(T##N x, size_t at, T *p)                        \
    {                                                                           \
        for (int i = 0; i < N; i++)                                             \
            p[at * N + i] = x[i];                                               \
    }
#define DECLARE_VECTORS(T, ...) EACH_WIDTH(DECLARE_VECTOR, T)
EACH_INTEGER(DECLARE_VECTORS)
DECLARE_VECTORS(float)
DECLARE_VECTORS(double)

/* ---- Arithmetic ---- */

#define WIDEN_1(N, T, name) FUNCTION T##N name(T##N a) LANEWISE(N, T, name((T)a[i]))
#define WIDEN_2(N, T, name) FUNCTION T##N name(T##N a, T##N b) LANEWISE(N, T, name((T)a[i], (T)b[i]))
#define WIDEN_3(N, T, name) \
    FUNCTION T##N name(T##N a, T##N b, T##N c) LANEWISE(N, T, name((T)a[i], (T)b[i], (T)c[i]))
#define DEFINE(T, name, parameters, result) \
    FUNCTION T name parameters              \
    {                                       \
        return result;                      \
    }
#define UNARY(T, name, result) DEFINE(T, name, (T a), result) EACH_WIDTH(WIDEN_1, T, name)
#define BINARY(T, name, result) DEFINE(T, name, (T a, T b), result) EACH_WIDTH(WIDEN_2, T, name)
#define TERNARY(T, name, result) DEFINE(T, name, (T a, T b, T c), result) EACH_WIDTH(WIDEN_3, T, name)

#define BITS(T) (8 * (int)sizeof(T))
#define CLAMPED(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

/* A scalar is promoted before it is shifted, and a vector's component is not. */
#define VECTOR_SHIFT(N, T, name, operator) \
    FUNCTION T##N name(T##N a, T##N b) LANEWISE(N, T, a[i] operator(b[i] & (BITS(T) - 1)))
#define SHIFT(T, name, operator)                               \
    DEFINE(T, name, (T a, T b), a operator(b &(BITS(+a) - 1))) \
    EACH_WIDTH(VECTOR_SHIFT, T, name, operator)

#define ORDERED(T)                \
    BINARY(T, min, b < a ? b : a) \
    BINARY(T, max, a < b ? b : a) \
    TERNARY(T, clamp, CLAMPED(a, b, c))

#define INTEGER_FUNCTIONS(T, U, low, high)                                                 \
    ORDERED(T)                                                                             \
    SHIFT(T, shift_left, <<)                                                               \
    SHIFT(T, shift_right, >>)                                                              \
    BINARY(T, divide, b ? (int128)a / b : a)                                               \
    BINARY(T, remainder_of, b ? (int128)a % b : 0)                                         \
    BINARY(T, rotate, ((uint128)(U)a << BITS(T) | (U)a) << (b & (BITS(T) - 1)) >> BITS(T)) \
    BINARY(T, mul_hi, (uint128)a *(uint128)b >> BITS(T))                                   \
    BINARY(T, add_sat, CLAMPED((int128)a + b, low, high))                                  \
    BINARY(T, sub_sat, CLAMPED((int128)a - b, low, high))                                  \
    BINARY(T, hadd, ((int128)a + b) >> 1)                                                  \
    UNARY(T, popcount, __builtin_popcountl((U)a))                                          \
    UNARY(T, clz, a ? __builtin_clzl((U)a) - 64 + BITS(T) : BITS(T))                       \
    TERNARY(T, bitselect, (a & ~c) | (b & c))
EACH_INTEGER(INTEGER_FUNCTIONS)

#define FLOAT_FUNCTIONS(T, suffix)                  \
    ORDERED(T)                                      \
    TERNARY(T, fma, __builtin_fma##suffix(a, b, c)) \
    UNARY(T, fabs, __builtin_fabs##suffix(a))       \
    UNARY(T, floor, __builtin_floor##suffix(a))     \
    UNARY(T, rint, __builtin_rint##suffix(a))       \
    BINARY(T, fdim, __builtin_fdim##suffix(a, b))
FLOAT_FUNCTIONS(float, f)
FLOAT_FUNCTIONS(double, )

/* ---- Conversions ---- */

DEFINE(uint, as_uint, (float a), __builtin_bit_cast(uint, a))
DEFINE(ulong, as_ulong, (double a), __builtin_bit_cast(ulong, a))

#define WIDEN_CONVERSION(N, T, S, suffix) \
    FUNCTION T##N convert_##T##N##suffix(S##N a) LANEWISE(N, T, convert_##T##suffix((S)a[i]))
#define CONVERSION(T, S, suffix, result) \
    DEFINE(T, convert_##T##suffix, (S a), result) EACH_WIDTH(WIDEN_CONVERSION, T, S, suffix)
#define SATURATED(T, low, high) (a != a ? 0 : a <= (low) ? (T)(low) : a >= (high) ? (T)(high) : (T)a)
/* Without _sat, a type narrower than int takes the low bits of the int. */
#define FROM_FLOAT(T, S, low, high)                                                    \
    CONVERSION(T, S, _sat, SATURATED(T, low, high))                                    \
    CONVERSION(T, S, ,                                                                 \
               sizeof(T) < sizeof(int) ? SATURATED(int, -__INT_MAX__ - 1, __INT_MAX__) \
                                       : convert_##T##_sat(a))
#define FROM_INTEGERS(T)       \
    CONVERSION(T, char, , a)   \
    CONVERSION(T, uchar, , a)  \
    CONVERSION(T, short, , a)  \
    CONVERSION(T, ushort, , a) \
    CONVERSION(T, int, , a) CONVERSION(T, uint, , a) CONVERSION(T, long, , a) CONVERSION(T, ulong, , a)
#define TO_INTEGERS(T, U, low, high) \
    FROM_INTEGERS(T) FROM_FLOAT(T, float, low, high) FROM_FLOAT(T, double, low, high)
#define TO_FLOATS(T) FROM_INTEGERS(T) CONVERSION(T, float, , a) CONVERSION(T, double, , a)
EACH_INTEGER(TO_INTEGERS)
TO_FLOATS(float)
TO_FLOATS(double)

/* ---- Work-items ---- */

#define get_global_size(d) (oracle_position->global_size[d])
#define get_global_offset(d) (oracle_position->offset[d])
#define get_num_groups(d) (oracle_position->groups[d])
#define get_group_id(d) (oracle_position->group[d])
#define get_local_size(d) (oracle_position->local_size[d])
#define get_local_id(d) (oracle_position->local_id[d])
#define FROM_OFFSET(d) (get_group_id(d) * oracle_position->enqueued_size[d] + get_local_id(d))
#define get_global_id(d) (get_global_offset(d) + FROM_OFFSET(d))
#define get_global_linear_id() \
    ((FROM_OFFSET(2) * get_global_size(1) + FROM_OFFSET(1)) * get_global_size(0) + FROM_OFFSET(0))
#define get_local_linear_id() ((size_t)oracle_position->rank[WORK_GROUP])
#define get_num_sub_groups() (oracle_position->sub_groups)
#define get_sub_group_id() (oracle_position->sub_group)
#define get_sub_group_size() (oracle_position->size[SUB_GROUP])
#define get_sub_group_local_id() (oracle_position->rank[SUB_GROUP])

/* ---- Collectives ---- */

#define barrier(flags) oracle_meet(WORK_GROUP, COMBINE_NOT, 0)
#define sub_group_barrier(flags) oracle_meet(SUB_GROUP, COMBINE_NOT, 0)

FUNCTION int128 scan_at(enum team team, enum combination how, int128 value, int rank, int128 identity)
{
    const int128 *scan = oracle_meet(team, how, value);
    return rank < 0 ? identity : scan[rank];
}

#define SCANS(T, prefix, team, name, how, identity)                                                         \
    DEFINE(T, prefix##_reduce_##name, (T a), scan_at(team, how, a, oracle_position->size[team] - 1, 0))     \
    DEFINE(T, prefix##_scan_inclusive_##name, (T a), scan_at(team, how, a, oracle_position->rank[team], 0)) \
    DEFINE(T, prefix##_scan_exclusive_##name, (T a),                                                        \
           scan_at(team, how, a, oracle_position->rank[team] - 1, identity))
#define TEAM_FUNCTIONS(T, prefix, team, low, high) \
    SCANS(T, prefix, team, add, COMBINE_ADD, 0)    \
    SCANS(T, prefix, team, min, COMBINE_MIN, high) \
    SCANS(T, prefix, team, max, COMBINE_MAX, low)
#define COLLECTIVES(T, U, low, high)                                             \
    TEAM_FUNCTIONS(T, work_group, WORK_GROUP, low, high)                         \
    TEAM_FUNCTIONS(T, sub_group, SUB_GROUP, low, high)                           \
    DEFINE(T, from_first_item, (T a), scan_at(WORK_GROUP, COMBINE_NOT, a, 0, 0)) \
    DEFINE(T, sub_group_shuffle, (T a, uint rank), scan_at(SUB_GROUP, COMBINE_NOT, a, rank, 0))
EACH_INTEGER(COLLECTIVES)

#define work_group_broadcast(a, ...) from_first_item(a) /* the generator names no other */
#define sub_group_broadcast sub_group_shuffle
#define work_group_any(a) work_group_reduce_max((int)!!(a))
#define work_group_all(a) work_group_reduce_min((int)!!(a))
#define sub_group_any(a) sub_group_reduce_max((int)!!(a))
#define sub_group_all(a) sub_group_reduce_min((int)!!(a))

/* ---- Atomics ---- */

#define ATOMIC_ON(T, name, result)               \
    FUNCTION T atomic_##name(volatile T *p, T b) \
    {                                            \
        T a = *p;                                \
        *p = result;                             \
        return a;                                \
    }
#define ATOMIC(name, result) ATOMIC_ON(int, name, result) ATOMIC_ON(uint, name, result)
ATOMIC(add, a + b)
ATOMIC(sub, a - b)
ATOMIC(and, (a & b))
ATOMIC(or, a | b)
ATOMIC(xor, a ^ b)
ATOMIC(min, min(a, b))
ATOMIC(max, max(a, b))
ATOMIC(xchg, b)

FUNCTION uint atomic_cmpxchg(volatile uint *p, uint expected, uint desired)
{
    return atomic_xchg(p, *p == expected ? desired : *p);
}

FUNCTION bool atomic_compare_exchange_strong(volatile uint *p, uint *expected, uint desired)
{
    uint wanted = *expected;
    return (*expected = atomic_cmpxchg(p, wanted, desired)) == wanted;
}

#define atomic_inc(p) atomic_add(p, 1)
#define atomic_load_explicit(p, ...) (*(p))
#define atomic_store_explicit(p, b, ...) atomic_xchg(p, b)
#define atomic_exchange_explicit(p, b, ...) atomic_xchg(p, b)
#define atomic_fetch_add_explicit(p, b, ...) atomic_add(p, b)
#define atomic_fetch_or_explicit(p, b, ...) atomic_or(p, b)
#define atomic_compare_exchange_strong_explicit(p, old, b, ...) atomic_compare_exchange_strong(p, old, b)
#define atomic_work_item_fence(...) (void)0
#define mem_fence(flags) (void)0
