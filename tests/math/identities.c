/* What accuracy.c leaves out: exact results that programs rely on, the common and geometric functions,
 * and the derived overloads. Each claim is an OpenCL C expression, checked for float and for double. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 64 };

/* `one` is 1, hidden from the compiler. k counts the work-items, and x = k / 4 - 8. */
static const char prologue[] =
    "#define SAME(a, b) ((a) == (b) && signbit((T)(a)) == signbit((T)(b)))\n"
    "#define NEAR(a, b) (distance(a, b) <= 4 * length(b) * (nextafter(one, 2) - 1))\n"
    "#define EACH_TINY(claim) ({ bool all = true; for (int i = 0; i < 4096; i++) {"
    "    T tiny = (k * 4096 + i - 131072) * sqrt(nextafter(one, 2) - 1) / 131072; all &= claim; } all; })\n"
    "#define inf (INFINITY * one)\n"
    "#define none (NAN * one)\n"
    "#define least nextafter(0 * one, one)\n"
    "#define most nextafter(inf, one)\n"
    "kernel void check(global int *holds, global T *spare, int unit) {\n"
    "    local T shared[64];\n"
    "    int k = get_global_id(0);\n"
    "    T one = unit, x = k * (T)0.25 - 8, second;\n"
    "    T3 second3;\n"
    "    int3 counts;\n";

static void check_type(const char *type, const char *options, const char *const *claims, size_t count)
{
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fprintf(text,
            "typedef %1$s T; typedef %1$s2 T2; typedef %1$s3 T3; typedef %1$s4 T4; typedef %1$s16 T16;\n%2$s",
            type, prologue);
    for (size_t i = 0; i < count; i++)
        fprintf(text, "holds[%zu + k] = %s;\n", i * ITEMS, claims[i]);
    fputs("}\n", text);
    fclose(text);
    cl_kernel kernel = build_kernel(source, options, "check");
    int holds[count * ITEMS], unit = 1;
    double spare[ITEMS] = {0};
    run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(holds), ARRAY(spare), VALUE(unit));
    size_t failures = 0;
    for (size_t i = 0; i < count * ITEMS; i++)
        if (!holds[i] && (i % ITEMS == 0 || holds[i - 1])) {
            print_error("not so for %s at k = %zu: %s\n", type, i % ITEMS, claims[i / ITEMS]);
            failures++;
        }
    assert_int_equal(failures, 0);
    assert_ok(clReleaseKernel(kernel));
    free(source);
}

static void check_claims(const char *const *claims, size_t count)
{
    check_type("float", "", claims, count);
    check_type("double", "", claims, count);
}

static void familiar_results_are_exact(void **state)
{
    (void)state;
    static const char *const claims[] = {
        "exp2(k * one) == 1UL << k && log2((1UL << k) * one) == k",
        "pow(2 * one, k * one) == 1UL << k && pow(x, 2) == x * x && pow(x, 3 * one) == x * x * x",
        "log10(pown(10 * one, k % 11)) == k % 11",
        "cbrt(x * x * x) == x",
        "hypot(3 * x, 4 * x) == 5 * fabs(x)",
        "rsqrt(ldexp(one, 2 * k - 64)) == ldexp(one, 32 - k)",
        "tgamma(one * (k % 10 + 2)) == (k % 10 + 1) * tgamma(one * (k % 10 + 1)) && tgamma(one) == 1",
        "SAME(lgamma(one), 0) && SAME(lgamma(2 * one), 0) && erfc(0 * one) == 1",
        "fabs(sinpi(k + one / 2)) == 1 && fabs(cospi(k * one)) == 1 && fabs(tanpi(k + one / 4)) == 1",
        "sin(one * (T)M_PI_2) == 1 && cos(one * (T)M_PI) == -1 && acos(-one) == (T)M_PI",
        /* No double lies nearer to a multiple of pi / 2. */
        "fabs(cos(ldexp(6381956970095103.0 * one, 797)) / -0x1.14ae72e6ba22fp-61 - 1) < 0x1p-51",
        "4 * atan(one) == (T)M_PI",
        "erf((6 + k) * one) == 1 && erf(-inf) == -1 && fabs(erf(x)) <= 1 && erfc(-inf) == 2",
    };
    check_claims(claims, COUNT_OF(claims));
}

/* There, the mantissa's logarithm is largest against the exponent. */
static void powers_hold_around_the_root_of_two(void **state)
{
    (void)state;
    static const char *const claims[] = {
        "(second = (T)M_SQRT1_2 + (k - 32) * (nextafter(one, 2) - 1) / 2,"
        " NEAR(powr(second, 120 * one) * 0x1p60f, powr(2 * second, 120 * one) * 0x1p-60f))",
    };
    check_claims(claims, COUNT_OF(claims));
}

static void sines_never_pass_one(void **state)
{
    (void)state;
    static const char *const claims[] = {
        "EACH_TINY(sin((T)M_PI_2 + tiny) <= 1 && cos(tiny) <= 1 && cos((T)M_PI + tiny) >= -1)",
        "EACH_TINY(sinpi((T)0.5 + tiny) <= 1 && cospi(tiny) <= 1 && (sincos(tiny, &second), second <= 1))",
    };
    check_claims(claims, COUNT_OF(claims));
}

static void comparisons_and_common_functions_hold(void **state)
{
    (void)state;
    static const char *const claims[] = {
        "fmax(x, none) == x && fmax(none, x) == x && fmin(x, none) == x && fmin(none, x) == x",
        "fmax(x, one) == (k > 36 ? x : 1) && min(x, one) == (k > 36 ? 1 : x)",
        "maxmag(x, -9 * one) == -9 && minmag(x, -9 * one) == x && maxmag(x, -x) == fabs(x)",
        "clamp(x, -one, one) == (k < 28 ? -1 : k > 36 ? 1 : x) && clamp(none, one, 2 * one) == 1",
        "mix(x, x + 4, one / 4) == x + 1 && step(one, x) == (k >= 36)",
        "smoothstep(0 * one, 2 * one, x) == (x <= 0 ? 0 : x >= 2 ? 1 : x * x * (3 - x) / 4)",
        "sign(x) == (k > 32) - (k < 32) && SAME(sign(none), 0) && SAME(sign(0 * -one), -(T)0)",
        "NEAR(degrees(x * (T)M_PI), 180 * x) && NEAR(radians(180 * x), x * (T)M_PI)",
        "least > 0 && least / 2 == 0 && isfinite(most) && nextafter(most, inf) == inf",
        "fract(-least, &second) < 1 && second == -1 && SAME(fract(-inf, &second), -(T)0)",
        "ilogb(0 * one) == FP_ILOGB0 && ilogb(none) == FP_ILOGBNAN && ilogb(inf) == INT_MAX",
    };
    check_claims(claims, COUNT_OF(claims));
}

static void geometry_neither_overflows_nor_underflows(void **state)
{
    (void)state;
    static const char *const claims[] = {
        "dot((T4)(x, 1, 2, 3), (T4)(2, x, one, 1)) == 3 * x + 5",
        "all(cross((T3)(x, 0, 0), (T3)(0, one, 0)) == (T3)(0, 0, x))",
        "length((T3)(2, 3, 6) * x) == 7 * fabs(x) && distance((T2)(x, x), (T2)(x + 3, x - 4)) == 5",
        "length((T2)(3, 4) * least * k) == 5 * least * k",
        "NEAR(length((T4)(most / 4)), most / 2) && length((T2)(most)) == inf",
        "NEAR(normalize((T2)(3, -4) * (k % 2 ? least : most / 4)), (T2)(3, -4) / 5)",
        "normalize((T2)(sqrt(most) * 2, sqrt(most) * least * 64)).y > 30 * least",
        "all(normalize((T3)(0 * one)) == 0) && all(isnan(normalize((T3)(x, none, inf))))",
        "all(normalize((T3)(most, -inf, x)) == (T3)(0, -1, 0))",
    };
    check_claims(claims, COUNT_OF(claims));
}

static void overloads_agree_with_the_scalar_function(void **state)
{
    (void)state;
    static const char *const claims[] = {
        "all(exp((T16)((T4)(x, 1, 2, 3), (T4)0, (T4)0, (T4)(0, 0, 0, -x))).s0f == (T2)(exp(x), exp(-x)))",
        "all(atan2((T3)(x, 1, 2), (T3)(1, 2, x)).xz == (T2)(atan2(x, one), atan2(2 * one, x)))",
        "sincos((T3)(0, 1, x), &second3).z == sincos(x, &second) && second3.z == second",
        "frexp((T3)(x, 8, 3), &counts).y == one / 2 && all(counts.yz == (int2)(4, 2))",
        "modf(x, spare + k) + spare[k] == x && fract(x, shared + k) + shared[k] == x",
        "all(ldexp((T2)(x, 1), 2) == (T2)(4 * x, 4)) && all(clamp((T2)(-9, 9), x, x + 1) == (T2)(x, x + 1))",
    };
    check_claims(claims, COUNT_OF(claims));
}

static void relaxed_forms_stay_close(void **state)
{
    (void)state;
    static const char *const claims[] = {
        "fabs(sin(x) - sin((double)x)) < 0x1p-16 && fabs(cos((T2)x).y - cos((double)x)) < 0x1p-16",
        "fabs(exp(x) / exp((double)x) - 1) < 0x1p-18",
        "fabs(pow((T3)(-1.5f), (T3)(k - 32)).z / pow(-1.5, k - 32.0) - 1) < 0x1p-14",
    };
    check_type("float", "-cl-fast-relaxed-math", claims, COUNT_OF(claims));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(familiar_results_are_exact),
        cmocka_unit_test(powers_hold_around_the_root_of_two),
        cmocka_unit_test(sines_never_pass_one),
        cmocka_unit_test(comparisons_and_common_functions_hold),
        cmocka_unit_test(geometry_neither_overflows_nor_underflows),
        cmocka_unit_test(overloads_agree_with_the_scalar_function),
        cmocka_unit_test(relaxed_forms_stay_close),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
