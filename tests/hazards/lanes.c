/* What one work-item computes must not depend on its neighbours in a vector. */
#include "support/support.h"
#include <math.h>
#include <stdio.h>

enum { ITEMS = 64 };

static void check_divisions(const char *type, int64_t smallest)
{
    static const char source[] =
        SOURCE(kernel void test(global long *left, global long *right, long uniform) {
            size_t i = get_global_id(0);
            T a = left[i], b = right[i], by = uniform;
            left[i] = (T)(a / b);
            right[i] = (T)(a % b);
            left[64 + i] = (T)(a / by + a % by);
        });
    char options[32];
    snprintf(options, sizeof options, "-DT=%s", type);
    cl_kernel kernel = build_kernel(source, options, "test");
    for (int64_t uniform = -1; uniform <= 0; uniform++) {
        int64_t left[2 * ITEMS] = {0}, right[ITEMS];
        for (int i = 0; i < ITEMS; i++) {
            left[i] = i % 3 == 1 ? smallest : 100 + i % 20;
            right[i] = i % 3 == 0 ? 0 : i % 3 == 1 ? -1 : i;
        }
        run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(left), ARRAY(right), VALUE(uniform));
        for (int i = 2; i < ITEMS; i += 3) {
            assert_int_equal(left[i], (100 + i % 20) / i);
            assert_int_equal(right[i], (100 + i % 20) % i);
        }
    }
    assert_ok(clReleaseKernel(kernel));
}

static void undefined_divisions_raise_no_signal(void **state)
{
    (void)state;
    check_divisions("char", INT8_MIN);
    check_divisions("int", INT32_MIN);
    check_divisions("uint", 0);
    check_divisions("long", INT64_MIN);
}

/* A quotient that comes by way of doubles is most likely wrong next to a multiple of the divisor. */
static void long_division_is_exact(void **state)
{
    (void)state;
    enum { CASES = 1 << 16 };
    static const char source[] = SOURCE(kernel void test(global ulong2 * operands, global ulong8 * results) {
        ulong a = operands[get_global_id(0)].x, b = operands[get_global_id(0)].y;
        results[get_global_id(0)] = (ulong8)(a / b, a % b, (long)a / (long)b, (long)a % (long)b, a / 3,
                                             a % 0xffffffff00000001, (long)a / -1000003, (long)a % 10);
    });
    static uint64_t operands[CASES][2], results[CASES][8];
    uint64_t seed = 1;
    for (size_t i = 0; i < CASES; i++) {
        uint64_t a = i % 5 ? next_random(&seed) >> next_random(&seed) % 64 * (i % 2) : UINT64_MAX;
        uint64_t b = (next_random(&seed) >> i / 8 % 64) + 1;
        operands[i][0] = i % 3 ? a / b * b - (i % 3 - 1) : a;
        operands[i][1] = b;
    }
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(CASES, 64), ARRAY(operands), ARRAY(results));
    for (size_t i = 0; i < CASES; i++) {
        uint64_t a = operands[i][0], b = operands[i][1];
        uint64_t expected[] = {a / b,
                               a % b,
                               (int64_t)a / (int64_t)b,
                               (int64_t)a % (int64_t)b,
                               a / 3,
                               a % 0xffffffff00000001,
                               (int64_t)a / -1000003,
                               (int64_t)a % 10};
        assert_memory_equal(results[i], expected, sizeof expected);
    }
    assert_ok(clReleaseKernel(kernel));
}

static void narrow_conversions_wrap_at_every_width(void **state)
{
    (void)state;
    static const char source[] =
        SOURCE(kernel void test(global float *values, global uchar *bytes, global short *shorts) {
            bytes[get_global_id(0)] = values[get_global_id(0)];
            shorts[get_global_id(0)] = convert_short(values[get_global_id(0)]);
        });
    float values[ITEMS];
    uint8_t bytes[ITEMS] = {0};
    int16_t shorts[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++)
        values[i] = (float)i * 2345.5F - 50000;
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(values), ARRAY(bytes), ARRAY(shorts));
    for (int i = 0; i < ITEMS; i++) {
        assert_int_equal(bytes[i], (uint8_t)(int)values[i]);
        assert_int_equal(shorts[i], (int16_t)(int)values[i]);
    }
    assert_ok(clReleaseKernel(kernel));
}

#define FUNCTIONS(X) X(sin) X(cos) X(tan) X(exp) X(log) X(cbrt) X(atan) X(sinh) X(erf) X(tgamma)
#define CALL(function) *next++ = function(x);
#define LISTED(function) function,

static void check_maths(const char *type, double tolerance)
{
    static double (*const references[])(double) = {FUNCTIONS(LISTED)};
    static const double odd_values[] = {1e-42, 1e-310, 3e38, 1e300, -1e22, INFINITY, -INFINITY, NAN};
    static const char source[] =
        SOURCE_WITH_MACROS(kernel void test(global double *input, global double *output, int count) {
            T x = input[get_global_id(0)];
            global double *next = output + get_global_id(0) * count;
            FUNCTIONS(CALL)
        });
    char options[32];
    snprintf(options, sizeof options, "-DT=%s", type);
    cl_kernel kernel = build_kernel(source, options, "test");
    int count = COUNT_OF(references);
    double input[ITEMS], calm[ITEMS][COUNT_OF(references)] = {0},
                         disturbed[ITEMS][COUNT_OF(references)] = {0};
    for (int i = 0; i < ITEMS; i++)
        input[i] = (float)(0.05 + i * 0.37);
    run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(input), ARRAY(calm), VALUE(count));
    for (int i = 0; i < ITEMS * count; i++)
        assert_true(fabs(calm[i / count][i % count] / references[i % count](input[i / count]) - 1) <
                    tolerance);

    for (size_t odd = 0; odd < COUNT_OF(odd_values); odd++) {
        for (int i = 0; i < ITEMS; i += 2)
            input[i] = odd_values[odd];
        run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(input), ARRAY(disturbed), VALUE(count));
        for (int i = 1; i < ITEMS; i += 2)
            assert_memory_equal(disturbed[i], calm[i], sizeof *calm);
    }
    assert_ok(clReleaseKernel(kernel));
}

static void extreme_arguments_leave_their_neighbours_alone(void **state)
{
    (void)state;
    check_maths("float", 4e-6);
    check_maths("double", 1e-14);
}

static size_t sub_group_query(cl_kernel kernel, cl_kernel_sub_group_info name, size_t local_size)
{
    size_t answer;
    assert_ok(clGetKernelSubGroupInfo(kernel, device, name, sizeof local_size, &local_size, sizeof answer,
                                      &answer, NULL));
    return answer;
}

static void host_and_kernel_agree_on_sub_groups(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global uint4 * seen) {
        seen[get_global_id(0)] =
            (uint4)(get_num_sub_groups(), get_max_sub_group_size(), get_sub_group_id(), get_sub_group_size());
    });
    static const size_t local_sizes[] = {1, 3, 37, ITEMS};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "test");
    for (size_t i = 0; i < COUNT_OF(local_sizes); i++) {
        size_t size = local_sizes[i];
        size_t count = sub_group_query(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size);
        size_t largest = sub_group_query(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size);
        assert_int_equal(count, (size + largest - 1) / largest);
        cl_uint seen[ITEMS][4] = {0};
        run_kernel(kernel, RANGE(size, size), ARRAY(seen));
        for (size_t item = 0; item < size; item++) {
            size_t number = item / largest;
            cl_uint expected[] = {count, largest, number,
                                  number + 1 < count ? largest : size - number * largest};
            assert_memory_equal(seen[item], expected, sizeof expected);
        }
    }
    assert_ok(clReleaseKernel(kernel));
}

static void appended_values_are_their_own_items(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(SOURCE(kernel void test(global long *longs, global int *ints,
                                                            global uint *count, global const int *keeps) {
                                        size_t i = get_global_id(0);
                                        if (keeps[i]) {
                                            uint place = atomic_inc(count);
                                            longs[place] = ints[place] = keeps[i];
                                        }
                                    }),
                                    "", "test");
    for (int period = 1; period < 20; period += 3) {
        cl_long longs[ITEMS] = {0};
        cl_int ints[ITEMS] = {0}, keeps[ITEMS] = {0}, count[1] = {0};
        for (int i = period - 1; i < ITEMS; i += period)
            keeps[i] = 1 + i;
        run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(longs), ARRAY(ints), ARRAY(count), ARRAY(keeps));
        assert_int_equal(*count, ITEMS / period);
        for (int i = 0; i < *count; i++) {
            assert_int_equal(longs[i], ints[i]);
            assert_in_range(ints[i], 1, ITEMS);
            assert_int_equal(keeps[ints[i] - 1], ints[i]);
            keeps[ints[i] - 1] = 0;
        }
    }
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undefined_divisions_raise_no_signal),
        cmocka_unit_test(long_division_is_exact),
        cmocka_unit_test(appended_values_are_their_own_items),
        cmocka_unit_test(narrow_conversions_wrap_at_every_width),
        cmocka_unit_test(extreme_arguments_leave_their_neighbours_alone),
        cmocka_unit_test(host_and_kernel_agree_on_sub_groups),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
