/* What Clang offers beyond OpenCL C. Each thing runs, with the library's results, or is refused at the build.
 */
#include "support/support.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 256 };

/* Runs `body` with x, y and z of type T, and counts the work-items for which it sets `wrong`. */
static void check_body(const char *type, const char *body)
{
    char *source;
    assert_true(
        asprintf(
            &source,
            "typedef %s T; typedef %s2 T2;\n"
            "#define SAME(a, b) if (!((a) == (b) || ((a) != (a) && (b) != (b)))) wrong = __COUNTER__ + 1;\n"
            "kernel void k(global int *out, global float *in) {"
            "  int i = get_global_id(0), wrong = 0; T x = in[i], y = in[i ^ 1], z = in[i ^ 2];"
            "  %s out[i] = wrong; }",
            type, type, body) > 0);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0", "k");
    cl_int out[ITEMS];
    cl_float in[ITEMS] = {0, -0.0F, INFINITY, NAN, 0.5F, -2.5F};
    uint64_t seed = 1;
    for (int i = 6; i < ITEMS; i++)
        in[i] = (float)(next_random(&seed) % 20001) / 1000 - 10;
    memset(out, -1, sizeof out);
    run_kernel(kernel, RANGE(ITEMS, 64), ARRAY(out), ARRAY(in));
    for (int i = 0; i < ITEMS; i++)
        if (out[i])
            fail_msg("comparison %d fails for the %s %g", out[i], type, in[i]);
    assert_ok(clReleaseKernel(kernel));
    free(source);
}

/* The library's side never sees a constant, and the other side does in the loop. */
static void maths_builtins_are_the_librarys(void **state)
{
    (void)state;
    static const char body[] =
        "\n#define ONE(f) SAME(__builtin_elementwise_##f(x), f(x)) "
        "{ volatile T hidden = 0.71f; T known = 0.71f; SAME(__builtin_elementwise_##f(known), f(hidden)) "
        "}\n" SOURCE(ONE(sin); ONE(cos); ONE(tan); ONE(asin); ONE(acos); ONE(atan); ONE(sinh); ONE(cosh);
                     ONE(tanh); ONE(exp); ONE(exp2); ONE(exp10); ONE(log); ONE(log2); ONE(log10); ONE(sqrt);
                     ONE(ceil); ONE(floor); ONE(trunc); ONE(rint); ONE(round);
                     SAME(__builtin_elementwise_nearbyint(x), rint(x));
                     SAME(__builtin_elementwise_pow((T2)(z, x), (T2)(z, y)).y, pow(x, y));
                     SAME(__builtin_elementwise_atan2(x, y), atan2(x, y));
                     SAME(__builtin_elementwise_fmod(x, y), fmod(x, y));
                     SAME(__builtin_elementwise_fma(x, y, z), fma(x, y, z));
                     SAME(1 / __builtin_elementwise_maxnum(x, y), 1 / fmax(x, y));
                     SAME(1 / __builtin_reduce_min((T2)(x, y)), 1 / fmin(x, y)););
    check_body("half", body);
    check_body("float", body);
    check_body("double", body);
}

static void c_library_builtins_are_the_librarys(void **state)
{
    (void)state;
    static const char body[] = "SAME(__builtin_expf(x), exp(x)) SAME(__builtin_cbrtf(x), cbrt(x))"
                               "SAME(__builtin_hypot(x, y), hypot((double)x, (double)y))"
                               "SAME(__builtin_powif(x, i % 9 - 4), pown(x, i % 9 - 4))"
                               "SAME(__builtin_ldexpf(x, i - 140), ldexp(x, i - 140))"
                               "if (isfinite(x)) SAME(__builtin_lroundf(x), (long)round(x))"
                               "if (isfinite(x)) SAME(__builtin_lrintf(x), (long)rint(x))"
                               "int e, f; SAME(__builtin_frexpf(x, &e), frexp(x, &f)) SAME(e, f)"
                               "float a, b; SAME(__builtin_modff(x, &a), modf(x, &b)) SAME(a, b)"
                               "__builtin_sincosf(x, &a, &b); SAME(a, sin(x)) SAME(b, cos(x))";
    check_body("float", body);
}

static void no_builtin_tells_variants_apart(void **state)
{
    (void)state;
    check_body("float", SOURCE(int zero = 0, some[4]; SAME(__builtin_constant_p(get_local_size(0)), 0);
                               SAME(__builtin_clz(zero), 32); SAME(__builtin_ctz(i & 0), 32);
                               SAME(__builtin_dynamic_object_size(some + (i & 1), 0), -1UL);));
}

static void numbers_of_128_bits_compute(void **state)
{
    (void)state;
    check_body("double", SOURCE(static global long long big = -(3LL << 100);
                                static global long double third = 1.0L / 3; if (isfinite(x) && isfinite(y)) {
                                    long long wide = x * 0x1p90;
                                    unsigned long long positive = (float)fabs(x) * 0x1p90f;
                                    SAME((double)wide, x * 0x1p90);
                                    SAME((float)wide, (float)x * 0x1p90f);
                                    SAME((double)positive, fabs(x) * 0x1p90);
                                    SAME((float)positive, (float)fabs(x) * 0x1p90f);
                                    SAME((half)(wide >> 90), (half)floor(x));
                                    SAME((long long)(half)x, (int)(half)x);
                                    SAME((double)(_BitInt(100))wide, x * 0x1p90);
                                    SAME(wide / (i + 1) * (i + 1) + wide % (i + 1), wide);
                                    long double fine = x + 0x1p-80L;
                                    SAME((double)((fine - x) * y + x * 0.0L), y * 0x1p-80);
                                    SAME((int)(fine / 2), (int)(x / 2));
                                    SAME(fine > x, 1);
                                    SAME((long double)i, i);
                                } SAME((double)big, -0x3p100);
                                SAME((double)(third - 1.0 / 3), 0x1p-54 / 3);));
}

static void empty_assembly_keeps_its_operands(void **state)
{
    (void)state;
    check_body("float", SOURCE(int a = i, b = 2 * i; __asm__ volatile("" : "+r"(a));
                               __asm__ volatile(" " : "+r"(a), "+r"(b) : "r"(x) : "memory");
                               __asm__ volatile("" :: : "memory"); SAME(a + b, 3 * i);));
}

static void check_ends_early(const char *ending, size_t items)
{
    char source[512];
    (void)snprintf(source, sizeof source,
                   "void check(int x) { if (x == 3) %s; }"
                   "kernel void k(global int *p) { p += get_global_id(0); check(*p); *p += 10; }",
                   ending);
    cl_kernel kernel = build_kernel(source, "", "k");
    cl_int data[ITEMS] = {1, 3};
    run_kernel(kernel, RANGE(items, 0), ARRAY(data));
    for (size_t i = 0; i < items; i++)
        assert_int_equal(data[i], i == 0 ? 11 : i == 1 ? 3 : 10);
    assert_ok(clReleaseKernel(kernel));
}

static void a_dead_end_ends_only_its_work_item(void **state)
{
    (void)state;
    check_ends_early("__builtin_unreachable()", ITEMS);
    check_ends_early("__builtin_trap()", ITEMS);
}

static void sub_groups_have_each_size_that_builds(void **state)
{
    (void)state;
    static const char source[] =
        SOURCE(__attribute__((intel_reqd_sub_group_size(N))) kernel void k(global int *out) {
            int i = get_global_id(0);
            sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
            out[i] =
                sub_group_reduce_add(1) + 100 * sub_group_scan_exclusive_add(1) +
                10000 * (sub_group_broadcast(i, 0) + sub_group_ballot_bit_count(sub_group_ballot(i % 2)));
        });
    for (int size = 1; size <= 64; size *= 2) {
        char options[32];
        (void)snprintf(options, sizeof options, "-cl-std=CL2.0 -DN=%d", size);
        cl_kernel kernel = build_kernel(source, options, "k");
        cl_int out[ITEMS] = {0};
        run_kernel(kernel, RANGE(ITEMS, 128), ARRAY(out));
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(out[i], size + 100 * (i % size) +
                                         10000 * (i - i % size + (size > 1 ? size / 2 : i % 2)));
        assert_ok(clReleaseKernel(kernel));
    }
}

static void constants_may_be_aligned_past_a_page(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        SOURCE(constant int t[] __attribute__((aligned(1 << 17))) = {4, 5}; kernel void k(global long *p) {
            p[0] = t[p[0]];
            p[1] = (long)(t + p[1]);
        }),
        "", "k");
    cl_long data[] = {1, 0};
    run_kernel(kernel, RANGE(1, 1), ARRAY(data));
    assert_int_equal(data[0], 5);
    assert_int_equal(data[1] % (1 << 17), 0);
    assert_ok(clReleaseKernel(kernel));
}

static void what_cannot_launch_does_not_build(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"__attribute__((intel_reqd_sub_group_size(3)))", "", "sub-groups of 3"},
        {"__attribute__((intel_reqd_sub_group_size(128)))", "", "sub-groups of 128"},
        {"__attribute__((reqd_work_group_size(64, 64, 2)))", "", "work-groups of 64 x 64 x 2"},
        {"__attribute__((reqd_work_group_size(4096, 1, 1)))", "int a[1 << 17]; barrier(1); *p = a[*p];",
         "work-groups of"},
        {"", "*p = (long)__builtin_return_address(0);", "llvm.returnaddress"},
        {"", "*p = __builtin_sinl(*p);", "llvm.sin.f128"},
        {"", "*p = __builtin_fmodl(*p, 3);", "fmod"},
        {"", "char *a = (char *)(size_t)__builtin_alloca(-1UL); *p = a[*p];", "private memory"},
        {"int f(int i) { char a[1L << 60], b[1L << 60]; return a[i] + b[i]; }\n#define F f(*p) + f(*p)\n",
         "*p = F + F + F + F;", "private memory"},
        {"typedef char V __attribute__((ext_vector_type(70000)));", "*(global V *)p = 1;", "1024 components"},
        {"", "*p = __builtin_readcyclecounter() == 0;", "function 'k' is not well formed, or has a builtin"},
        {"", "*p = (__bf16)*p;", "__bf16"},
        {"", "*p = __sync_fetch_and_add((global long long *)p, 1);", "atomic"},
        {"", "*p = *(__attribute__((address_space(256))) int *)(long)*p;", "address space"},
        {"", "char a[2] __attribute__((aligned(8192))); *p = a[*p];", "aligned"},
        {"", "local char a[2] __attribute__((aligned(8192))); *p = a[*p];", "aligned"},
        {"", "__asm__ goto(\"\" :::: out); *p = 1; out:;", "asm goto"},
        {"__asm__(\"nop\");", "", "assembly"},
        {"int f(int) __asm__(\"_Z3sinf\");", "*p = f(*p);", "types differ"},
        {"int f(int) __asm__(\"printf\");", "*p = f(*p);", "types differ"},
        {"void f(void) {} void g(void) __attribute__((alias(\"f\")));", "", "aliases"},
        {"int __enqueue_kernel_x(void);", "*p = __enqueue_kernel_x();", "undefined function"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[512];
        (void)snprintf(source, sizeof source, "%s kernel void k(global int *p) { %s }", cases[i][0],
                       cases[i][1]);
        cl_program program = make_program(source);
        assert_status(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        char *log = build_log(program);
        assert_contains(log, cases[i][2]);
        free(log);
        assert_ok(clReleaseProgram(program));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maths_builtins_are_the_librarys),
        cmocka_unit_test(c_library_builtins_are_the_librarys),
        cmocka_unit_test(no_builtin_tells_variants_apart),
        cmocka_unit_test(numbers_of_128_bits_compute),
        cmocka_unit_test(empty_assembly_keeps_its_operands),
        cmocka_unit_test(a_dead_end_ends_only_its_work_item),
        cmocka_unit_test(sub_groups_have_each_size_that_builds),
        cmocka_unit_test(constants_may_be_aligned_past_a_page),
        cmocka_unit_test(what_cannot_launch_does_not_build),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
