/* What a program gets from #include <stdint.h>. */
#pragma once

#define __WEFT_INTEGERS(bits, T)                  \
    typedef T int##bits##_t, int_least##bits##_t; \
    typedef unsigned T uint##bits##_t, uint_least##bits##_t;
__WEFT_INTEGERS(8, char)
__WEFT_INTEGERS(16, short)
__WEFT_INTEGERS(32, int)
__WEFT_INTEGERS(64, long)
typedef long intmax_t;
typedef unsigned long uintmax_t;

#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX

#define INT8_C(x) x
#define UINT8_C(x) x
#define INT16_C(x) x
#define UINT16_C(x) x
#define INT32_C(x) x
#define UINT32_C(x) x##U
#define INT64_C(x) x##L
#define UINT64_C(x) x##UL
