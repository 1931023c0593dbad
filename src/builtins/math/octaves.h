/* What exponentials and logarithms share: both count octaves, and approximate the rest. */
#pragma once
#include "builtins/math/real.h"

/* Each high part has so few bits that its product with an exponent is exact. */
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f78p-2)
#define LOG10_2_LOW PICK(0x1.3509f8p-18f, 0x1.fef311f12b358p-46)
#define LOG2_10 PICK(0x1.a934fp1f, 0x1.a934f0979a371p1)

/* An integer exponent of 2, and what is left once it has been taken out. */
struct reduced {
    real exponent, rest;
};

/* Where a table in two registers divides each octave, the polynomials are half as long. */
#define HAS_TABLES __weft_target_has_math_tables()
#define TABLE_ENTRIES PICK(32, 16)
