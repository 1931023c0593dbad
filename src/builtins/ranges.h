/* The ranges of the scalar types, as constant expressions of a type's name. */
#pragma once
#include "builtins/overloads.h"

#define IS_SIGNED(T) ((T)(-1) < (T)0)
#define VALUE_BITS(T) (BITS(T) - IS_SIGNED(T))

/* Of an integer type. */
#define VALUE_MASK(T) (ULONG_MAX >> (64 - VALUE_BITS(T)))
#define INTEGER_MAX(T) ((T)VALUE_MASK(T))
#define INTEGER_MIN(T) ((T)~VALUE_MASK(T))

/* Of a floating-point type. */
#define PRECISION(T) (sizeof(T) == 2 ? HALF_MANT_DIG : sizeof(T) == 4 ? FLT_MANT_DIG : DBL_MANT_DIG)
#define SMALLEST_NORMAL(T) ((T)(sizeof(T) == 2 ? HALF_MIN : sizeof(T) == 4 ? FLT_MIN : DBL_MIN))
