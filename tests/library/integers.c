/* The integer, bit field, dot product and selection functions, against 128-bit arithmetic. */
#include "library/elementwise.h"

typedef __int128 wide;

enum function {
    ABS,
    ABS_DIFF,
    ADD_SAT,
    SUB_SAT,
    HADD,
    RHADD,
    CLAMP,
    CLZ,
    CTZ,
    POPCOUNT,
    MUL_HI,
    MAD_HI,
    MAD_SAT,
    ROTATE,
    BITSELECT,
    SELECT,
    REVERSE,
    INSERT,
    EXTRACT_SIGNED,
    EXTRACT_UNSIGNED,
    EXTRACT_ALL,
    EXTRACT_NONE,
    FUNCTION_COUNT
};

static const char *const expressions[FUNCTION_COUNT] = {
    [ABS] = "abs(x)",
    [ABS_DIFF] = "abs_diff(x, y)",
    [ADD_SAT] = "add_sat(x, y)",
    [SUB_SAT] = "sub_sat(x, y)",
    [HADD] = "hadd(x, y)",
    [RHADD] = "rhadd(x, y)",
    [CLAMP] = "clamp(x, min(y, z), max(y, z))",
    [CLZ] = "clz(x)",
    [CTZ] = "ctz(x)",
    [POPCOUNT] = "popcount(x)",
    [MUL_HI] = "mul_hi(x, y)",
    [MAD_HI] = "mad_hi(x, y, z)",
    [MAD_SAT] = "mad_sat(x, y, z)",
    [ROTATE] = "rotate(x, y)",
    [BITSELECT] = "bitselect(x, y, z)",
    [SELECT] = "select(x, y, z)",
    [REVERSE] = "bit_reverse(x)",
    [INSERT] = "bitfield_insert(x, y, 3u, 5u)",
    [EXTRACT_SIGNED] = "bitfield_extract_signed(x, 2u, 5u)",
    [EXTRACT_UNSIGNED] = "bitfield_extract_unsigned(x, 2u, 5u)",
    [EXTRACT_ALL] = "bitfield_extract_unsigned(x, 0u, (uint)(8 * sizeof x / vec_step(x)))",
    [EXTRACT_NONE] = "bitfield_extract_signed(x, 8u, 0u)",
};

static wide clamp(wide x, wide low, wide high)
{
    return x < low ? low : x > high ? high : x;
}

static wide saturate(const struct type *type, wide x)
{
    return clamp(x, smallest_integer(type), largest_integer(type));
}

static wide saturating_multiply_add(const struct type *type, wide x, wide y, wide z)
{
    wide product, sum;
    if (__builtin_mul_overflow(x, y, &product) || __builtin_add_overflow(product, z, &sum))
        return largest_integer(type); /* only unsigned 64-bit operands get here */
    return saturate(type, sum);
}

/* Right in the bits that the type keeps. */
static wide reference(const struct elementwise *run, enum function function, wide x, wide y, wide z)
{
    const struct type *type = run->operand;
    uint64_t bits = (uint64_t)x & all_bits(type);
    wide high_product = (wide)((unsigned __int128)x * y >> type->bits);
    int turn = (int)(y & (type->bits - 1));
    switch (function) {
    case ABS:
        return x < 0 ? -x : x;
    case ABS_DIFF:
        return x < y ? y - x : x - y;
    case ADD_SAT:
        return saturate(type, x + y);
    case SUB_SAT:
        return saturate(type, x - y);
    case HADD:
        return (x + y) >> 1;
    case RHADD:
        return (x + y + 1) >> 1;
    case CLAMP:
        return y < z ? clamp(x, y, z) : clamp(x, z, y);
    case CLZ:
        return __builtin_clzg(bits, 64) - (64 - type->bits);
    case CTZ:
        return __builtin_ctzg(bits, type->bits);
    case POPCOUNT:
        return __builtin_popcountll(bits);
    case MUL_HI:
        return high_product;
    case MAD_HI:
        return high_product + z;
    case MAD_SAT:
        return saturating_multiply_add(type, x, y, z);
    case ROTATE:
        return (wide)bits << turn | (wide)bits >> (type->bits - turn);
    case BITSELECT:
        return (x & ~z) | (y & z);
    case SELECT:
        return (run->width == 1 ? z != 0 : z >> (type->bits - 1) & 1) ? y : x;
    case REVERSE:
        return __builtin_bitreverse64(bits) >> (64 - type->bits);
    case INSERT:
        return (x & ~(wide)0xf8) | (y & 31) << 3;
    case EXTRACT_SIGNED:
        return (x >> 2 & 15) - (x >> 2 & 16);
    case EXTRACT_UNSIGNED:
        return x >> 2 & 31;
    case EXTRACT_ALL:
        return x;
    default:
        return 0;
    }
}

static void check_functions(const struct type *type, int width)
{
    static struct elementwise run;
    run = (struct elementwise){.operand = type, .result = type, .width = width};
    memcpy(run.expressions, expressions, sizeof expressions);
    run_elementwise(&run, 2);
    for (int function = 0; function < FUNCTION_COUNT; function++)
        for (int i = 0; i < VALUE_COUNT; i++) {
            wide expected = reference(&run, function, integer_of(type, run.inputs[0][i]),
                                      integer_of(type, run.inputs[1][i]), integer_of(type, run.inputs[2][i]));
            assert_element(&run, function, i, number_of(type, (uint64_t)expected & all_bits(type)));
        }
}

static void functions_are_exact(void **state)
{
    (void)state;
    for (int type = CHAR; type <= ULONG; type++) {
        check_functions(&types[type], 1);
        check_functions(&types[type], widths[1 + type % 3]);
    }
}

static wide dot_product(uint64_t x, uint64_t y, int x_type, int y_type)
{
    wide sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += integer_of(&types[x_type], x >> shift & 255) * integer_of(&types[y_type], y >> shift & 255);
    return sum;
}

static void narrow_operands_widen(void **state)
{
    (void)state;
    static struct elementwise run;
    run = (struct elementwise){&types[UINT], &types[LONG], 1,
                               .expressions = {"dot_acc_sat_4x8packed_uu_uint(x, y, z)",
                                               "dot_acc_sat_4x8packed_ss_int(x, y, (int)z)",
                                               "dot_4x8packed_us_int(x, y)", "dot(as_char4(x), as_uchar4(y))",
                                               "upsample((short)x, (ushort)y)",
                                               "mad24((int)x >> 20, (int)y >> 20, (int)z >> 20)"}};
    run_elementwise(&run, 3);
    for (int i = 0; i < VALUE_COUNT; i++) {
        uint32_t x = run.inputs[0][i], y = run.inputs[1][i], z = run.inputs[2][i];
        assert_element(&run, 0, i, saturate(&types[UINT], dot_product(x, y, UCHAR, UCHAR) + z));
        assert_element(&run, 1, i, saturate(&types[INT], dot_product(x, y, CHAR, CHAR) + (int32_t)z));
        assert_element(&run, 2, i, dot_product(x, y, UCHAR, CHAR));
        assert_element(&run, 3, i, dot_product(x, y, CHAR, UCHAR));
        assert_element(&run, 4, i, (int16_t)x * 65536 + (uint16_t)y);
        assert_element(&run, 5, i, ((int32_t)x >> 20) * ((int32_t)y >> 20) + ((int32_t)z >> 20));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_exact),
        cmocka_unit_test(narrow_operands_widen),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
