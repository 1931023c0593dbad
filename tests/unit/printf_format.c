/* The printf formatter, against the C library's on random conversions. */
#include "devices/cpu/printf.h"
#include "support/support.h"
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TRIALS = 40000 };

static char printed[2048];

static int print(const char *format, struct print_argument type, ...)
{
    const struct print_argument types[] = {type, {PRINT_END, 0, 0}};
    struct print_buffer buffer = {0};
    va_list elements;
    va_start(elements, type);
    int result = print_format(&buffer, format, types, elements);
    va_end(elements);
    (void)snprintf(printed, sizeof printed, "%.*s", (int)buffer.size, buffer.size ? buffer.text : "");
    print_free(&buffer);
    return result;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void random_format(uint64_t *seed, char *format, const char *length, const char *letters)
{
    *format++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (next_random(seed) % 4 == 0)
            *format++ = *flag;
    if (next_random(seed) % 2)
        format += sprintf(format, "%d", (int)(next_random(seed) % 30 + 1));
    if (next_random(seed) % 2)
        format += sprintf(format, ".%d", (int)(next_random(seed) % 23));
    (void)sprintf(format, "%s%c", length, letters[next_random(seed) % strlen(letters)]);
}

static void integers_match_the_c_library(void **state)
{
    (void)state;
    static const char *const lengths[] = {"hh", "h", "", "l"};
    char format[32], expected[128];
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        bool is_long = trial % 4 == 3;
        uint64_t value = next_random(&seed) >> next_random(&seed) % 64;
        value = trial % 3 ? value : -value;
        random_format(&seed, format, lengths[trial % 4], "diouxX");
        (void)(is_long ? sprintf(expected, format, value) : sprintf(expected, format, (uint32_t)value));
        const struct print_argument type = {PRINT_INTEGER, is_long ? 8 : 4, 1};
        assert_int_equal(print(format, type, is_long ? value : (uint32_t)value), 0);
        assert_string_equal(printed, expected);
    }
}

/* Short significands make many exact ties. */
static double random_double(uint64_t *seed)
{
    static const double special[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.9999995, 1e300, 5e-324, INFINITY, NAN};
    if (next_random(seed) % 8 == 0)
        return special[next_random(seed) % COUNT_OF(special)];
    int unused_bits = (int)(next_random(seed) % 64);
    return ldexp((double)((int64_t)next_random(seed) >> unused_bits),
                 unused_bits - (int)(next_random(seed) % 135));
}

static void floats_match_the_c_library(void **state)
{
    (void)state;
    char format[32], expected[512];
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        double value = random_double(&seed);
        random_format(&seed, format, "", "ffffffFeEgGaA");
        (void)sprintf(expected, format, value);
        assert_int_equal(print(format, (struct print_argument){PRINT_FLOAT, 8, 1}, bits_of(value)), 0);
        assert_string_equal(printed, expected);
    }
}

static void vectors_print_each_element(void **state)
{
    (void)state;
    print("[%3v3hhd]", (struct print_argument){PRINT_INTEGER, 1, 3}, (uint64_t)0xff, (uint64_t)2,
          (uint64_t)0x80);
    assert_string_equal(printed, "[ -1,  2,-128]");
    print("%.1v2hlf%%", (struct print_argument){PRINT_FLOAT, 4, 2}, bits_of(0.25), bits_of(-3));
    assert_string_equal(printed, "0.2,-3.0%");
}

static void a_wrong_format_prints_nothing(void **state)
{
    (void)state;
    static const char *const formats[] = {"a %s", "a %d %d", "a %", "a %n", "a %*d", "a %99999999999d"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        assert_int_equal(print(formats[i], (struct print_argument){PRINT_INTEGER, 4, 1}, (uint64_t)7), -1);
        assert_string_equal(printed, "");
    }
}

static void the_decimal_point_ignores_the_locale(void **state)
{
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        skip();
    print("%.1e", (struct print_argument){PRINT_FLOAT, 8, 1}, bits_of(1.5));
    assert_string_equal(localeconv()->decimal_point, ",");
    (void)setlocale(LC_NUMERIC, "C");
    assert_string_equal(printed, "1.5e+00");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_the_c_library),
        cmocka_unit_test(floats_match_the_c_library),
        cmocka_unit_test(vectors_print_each_element),
        cmocka_unit_test(a_wrong_format_prints_nothing),
        cmocka_unit_test(the_decimal_point_ignores_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
