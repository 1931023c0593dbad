/* cl_khr_extended_bit_ops. A field may be empty or fill its type. */
#include "builtins/overloads.h"

INLINE ulong low_bits(uint count)
{
    return count < 64 ? (1UL << count) - 1 : ULONG_MAX;
}

/* T is a scalar or vector of integers as large as ELEMENT, and S and U are its signed and unsigned forms. */
#define DEFINE_BIT_FIELDS_OF(T, S, U, ELEMENT)                                   \
    OVERLOAD T bitfield_insert(T base, T field, uint offset, uint count)         \
    {                                                                            \
        U mask = (ELEMENT)(low_bits(count) << offset);                           \
        return bitselect(base, AS(T, (U)(AS(U, field) << offset)), AS(T, mask)); \
    }                                                                            \
    OVERLOAD U bitfield_extract_unsigned(T base, uint offset, uint count)        \
    {                                                                            \
        return AS(U, base) >> offset & (ELEMENT)low_bits(count);                 \
    }                                                                            \
    OVERLOAD S bitfield_extract_signed(T base, uint offset, uint count)          \
    {                                                                            \
        S at_top = AS(S, (U)(AS(U, base) << (BITS(ELEMENT) - offset - count)));  \
        return count == 0 ? (S)0 : (S)(at_top >> (BITS(ELEMENT) - count));       \
    }                                                                            \
    OVERLOAD T bit_reverse(T x)                                                  \
    {                                                                            \
        return __builtin_elementwise_bitreverse(x);                              \
    }

#define DEFINE_BIT_FIELDS(T, N) \
    DEFINE_BIT_FIELDS_OF(T##N, VECTOR(SIGNED(T), N), VECTOR(UNSIGNED(T), N), UNSIGNED(T))
FOR_INTEGER_TYPES(FOR_WIDTHS, DEFINE_BIT_FIELDS)
