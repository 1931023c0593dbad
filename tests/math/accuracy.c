/* Checks every maths function against MPFR, on special values and seeded samples, for each instruction
 * set. A lane's bits must not depend on its neighbours or on the vector's width. With subnormals flushed, the
 * specification's rules for that mode apply.
 *
 *     math_accuracy TEXT SAMPLES    only the calls that contain TEXT, and prints their worst errors */
#include "math/functions.h"
#include "support/support.h"
#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FUNCTION_COUNT = COUNT_OF(functions), SHUFFLE_STRIDE = 7919 };

static const struct format {
    const char *name, *carrier; /* the type, and one that holds its values and converts to it cheaply */
    int digits, max_exponent;
} formats[] = {{"half", "float", 11, 15}, {"float", "float", 24, 127}, {"double", "double", 53, 1023}};

/* Each is exact in the format under test. */
struct operands {
    double x, y, z, n;
};

/* The samples of one format, function after function. */
static struct table {
    const struct function *functions[FUNCTION_COUNT];
    size_t function_count;
    struct operands *operands;
    long double *exact;
    double *scalar_results; /* shared between processes */
} tables[FORMAT_COUNT];

static const char *filter = "";
static size_t sample_count = 1280;
static bool is_flushing;

static long double ulp_of(long double value, const struct format *format)
{
    int lowest = 1 - format->max_exponent, exponent = value == 0 ? lowest : ilogbl(value);
    exponent = exponent < lowest ? lowest : exponent > format->max_exponent ? format->max_exponent : exponent;
    return ldexpl(1, exponent + 1 - format->digits);
}

static double round_to(long double value, const struct format *format)
{
    long double ulp = ulp_of(value, format), rounded = rintl(value / ulp) * ulp;
    return (double)(fabsl(rounded) < ldexpl(2, format->max_exponent) ? rounded : rounded * INFINITY);
}

/* ---- Samples ---- */

enum { SPECIAL_COUNT = 24 };

static double special_value(size_t index, const struct format *format)
{
    double largest = ldexp(2 - ldexp(1, 1 - format->digits), format->max_exponent);
    double sizes[SPECIAL_COUNT / 2] = {0,
                                       (double)ulp_of(0, format),
                                       ldexp(1, 1 - format->max_exponent),
                                       0.5,
                                       1,
                                       1.5,
                                       2,
                                       3,
                                       ldexp(1, format->digits) - 1,
                                       largest,
                                       INFINITY,
                                       NAN};
    return index % 2 ? -sizes[index / 2 % COUNT_OF(sizes)] : sizes[index / 2 % COUNT_OF(sizes)];
}

static double random_share(uint64_t *seed)
{
    return ldexp((double)(next_random(seed) >> 11), -53);
}

static double random_value(uint64_t *seed, const struct function *function, const struct format *format)
{
    double share = random_share(seed), sign = next_random(seed) % 2 ? 1 : -1;
    double span = 2 * format->max_exponent + format->digits, where = random_share(seed);
    long double usual = function->low + (long double)share * (function->high - function->low);
    switch (next_random(seed) % 9) {
    case 0: /* any size */
        return round_to(sign * ldexp(1 + share, format->max_exponent - (int)(where * span)), format);
    case 1: /* moderate sizes */
        return round_to(sign * ldexp(1 + share, (int)(where * 50) - 15), format);
    case 2: /* near the zeros and poles of the trigonometric functions, or near 1 */
        return round_to(sign > 0 ? floor(exp2(where * 32)) * acosl(0)
                                 : 1 + ldexp(share - 0.5, (int)(-where * 30)),
                        format);
    case 3: /* where exponentials overflow and underflow */
        return round_to(sign * (format->max_exponent + format->digits) * share, format);
    case 4: /* near an integer */
        return round_to(rintl(usual) + sign * exp2(-where * format->digits), format);
    case 5: /* around the smallest normal number */
        return round_to(
            sign * ldexp(1 + share, (int)((2 * where - 0.5) * format->digits) - format->max_exponent),
            format);
    default:
        return round_to(usual, format);
    }
}

static struct operands make_operands(size_t index, uint64_t *seed, const struct function *function,
                                     const struct format *format)
{
    static const int special_integers[] = {0, 1, -1, 2, -2, 3, -3, 16, 17, 16777217, INT_MAX, INT_MIN};
    size_t row = index / SPECIAL_COUNT;
    if (row < (function->unary ? 1 : SPECIAL_COUNT))
        return (struct operands){special_value(index, format), special_value(row, format),
                                 special_value(next_random(seed), format),
                                 special_integers[row % COUNT_OF(special_integers)]};
    struct operands operands = {random_value(seed, function, format), random_value(seed, function, format),
                                random_value(seed, function, format),
                                (int32_t)next_random(seed) >> (next_random(seed) % 32)};
    /* The hardest powers are those near the ends of the range. */
    double farthest = (2 * random_share(seed) - 1) * format->max_exponent / log2(fabs(operands.x));
    if (strstr(function->call, "pow") && index % 2 && fabs(farthest) < INT_MAX)
        operands.y = round_to(farthest, format), operands.n = trunc(farthest);
    return operands;
}

static long double compute_exactly(const struct function *function, struct operands operands)
{
    MPFR_DECL_INIT(result, 64);
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(z, 53);
    mpfr_set_d(x, operands.x, MPFR_RNDN);
    mpfr_set_d(y, operands.y, MPFR_RNDN);
    mpfr_set_d(z, operands.z, MPFR_RNDN);
    if (function->unary)
        function->unary(result, x, MPFR_RNDN);
    else if (function->binary)
        function->binary(result, x, y, MPFR_RNDN);
    else if (function->ternary)
        function->ternary(result, x, y, z, MPFR_RNDN);
    else
        function->with_int(result, x, (long)operands.n, MPFR_RNDN);
    return mpfr_get_ld(result, MPFR_RNDN);
}

static void *allocate_shared(size_t bytes)
{
    void *memory = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    return memory;
}

static void fill_table(int type)
{
    struct table *table = &tables[type];
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        if (functions[i].ulps[type] > 0 && strstr(functions[i].call, filter))
            table->functions[table->function_count++] = &functions[i];
    size_t total = table->function_count * sample_count;
    table->operands = allocate_shared(total * sizeof *table->operands);
    table->exact = allocate_shared(total * sizeof *table->exact);
    table->scalar_results = allocate_shared(total * sizeof *table->scalar_results);
    uint64_t seed = 1;
    for (size_t i = 0; i < total; i++) {
        const struct function *function = table->functions[i / sample_count];
        table->operands[i] = make_operands(i % sample_count, &seed, function, &formats[type]);
        table->exact[i] = compute_exactly(function, table->operands[i]);
    }
}

/* ---- Running ---- */

/* One kernel calls all the functions. Work-item i takes each one's sample i * stride. */
static cl_kernel build_table_kernel(int type)
{
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fprintf(text,
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
            "typedef %s T; typedef %s C;\n"
            /* A conversion alone could flush the operand. */
            "T narrow(double v) { return sizeof(T) == 4 && fabs(v) < FLT_MIN ? "
            "as_float((uint)(fabs(v) * 0x1p149) | signbit(v) << 31) : (C)v; }\n"
            "#define CALL(call) { T x = narrow(in[i].x), y = narrow(in[i].y), z = narrow(in[i].z), second; "
            "int n = in[i].w, count; out[i] = (C)(T)(call); i += get_global_size(0); }\n"
            "kernel void run(global const double4 *in, global double *out, ulong stride) {\n"
            "size_t i = get_global_id(0) * stride %% get_global_size(0);\n",
            formats[type].name, formats[type].carrier);
    for (size_t i = 0; i < tables[type].function_count; i++)
        fprintf(text, "CALL(%s)\n", tables[type].functions[i]->call);
    fputs("}\n", text);
    fclose(text);
    cl_kernel kernel = build_kernel(
        source, is_flushing ? "-cl-denorms-are-zero" : "-cl-fp32-correctly-rounded-divide-sqrt", "run");
    free(source);
    return kernel;
}

static void run_table(cl_kernel kernel, const struct table *table, cl_ulong stride, double *results)
{
    size_t total = table->function_count * sample_count;
    run_kernel(kernel, RANGE(sample_count, 0), BYTES(table->operands, total * sizeof *table->operands),
               BYTES(results, total * sizeof *results), VALUE(stride));
}

/* ---- Judging ---- */

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static double error_in_ulps(const struct function *function, double x, double result, long double exact,
                            const struct format *format)
{
    bool is_edge = (x == 0 || isinf(x)) && function->floor == 0 && round_to(exact, format) == exact;
    if (isnan(exact) || isnan(result) || (exact == 0 && function->floor == 0) || is_edge)
        return is_same(result, (double)exact) ? 0 : INFINITY;
    long double overflow = ldexpl(2, format->max_exponent);
    exact = fmaxl(fminl(exact, overflow), -overflow);
    long double miss = fmaxl(fminl(result, overflow), -overflow) - exact;
    return (double)(fabsl(miss) / ulp_of(fmaxl(fabsl(exact), function->floor), format));
}

static bool is_subnormal(long double value, const struct format *format)
{
    return value != 0 && fabsl(value) < ldexpl(1, 1 - format->max_exponent);
}

/* Any subnormal operand may count as a zero of either sign, and so may a result that is, or may be,
 * subnormal. */
static double error_when_flushing(const struct function *function, struct operands operands, double result,
                                  int type)
{
    const struct format *format = &formats[type];
    long double exact = compute_exactly(function, operands);
    long double smallest = fmaxl(fabsl(exact) - (function->ulps[type] - 0.5) * ulp_of(0, format), LDBL_MIN);
    if (result == 0 && !isnan(exact) && is_subnormal(smallest, format))
        return 0;
    double error = error_in_ulps(function, operands.x, result, exact, format);
    double *each[] = {&operands.x, &operands.y, &operands.z};
    for (size_t i = 0; i < COUNT_OF(each) && error > function->ulps[type]; i++) {
        double given = *each[i];
        for (int sign = -1; sign <= 1 && is_subnormal(given, format); sign += 2) {
            *each[i] = 0.0 * sign;
            error = fmin(error, error_when_flushing(function, operands, result, type));
        }
        *each[i] = given;
    }
    return error;
}

static bool is_accurate(int type, size_t index, const double *results)
{
    const struct table *table = &tables[type];
    const struct function *function = table->functions[index];
    size_t worst = 0;
    double most = -1;
    for (size_t i = index * sample_count; i < (index + 1) * sample_count; i++) {
        double error =
            error_in_ulps(function, table->operands[i].x, results[i], table->exact[i], &formats[type]);
        if (error > function->ulps[type] && is_flushing && formats[type].digits >= FLT_MANT_DIG)
            error = error_when_flushing(function, table->operands[i], results[i], type);
        if (error > most)
            most = error, worst = i;
    }
    struct operands at = table->operands[worst];
    bool is_within = most <= function->ulps[type];
    if (!is_within || *filter)
        print_message("%s %s%s %s %s: %.2f ulp at x=%a y=%a z=%a n=%.0f: %a for %a\n",
                      is_within ? "  " : "!!", getenv("WEFT_ISA"), is_flushing ? " flushing" : "",
                      formats[type].name, function->call, most, at.x, at.y, at.z, at.n, results[worst],
                      (double)table->exact[worst]);
    return is_within;
}

static void assert_same_as_scalar(int type, const double *results)
{
    const struct table *table = &tables[type];
    for (size_t i = 0; i < table->function_count * sample_count; i++)
        if (!is_same(results[i], table->scalar_results[i]))
            fail_msg("%s %s at x=%a y=%a: %a in a vector, %a alone", formats[type].name,
                     table->functions[i / sample_count]->call, table->operands[i].x, table->operands[i].y,
                     results[i], table->scalar_results[i]);
}

static void scalars_are_accurate(void **state)
{
    (void)state;
    size_t failures = 0;
    for (int type = 0; type < FORMAT_COUNT; type++) {
        if (tables[type].function_count == 0)
            continue;
        cl_kernel kernel = build_table_kernel(type);
        run_table(kernel, &tables[type], 1, tables[type].scalar_results);
        for (size_t i = 0; i < tables[type].function_count; i++)
            failures += !is_accurate(type, i, tables[type].scalar_results);
        assert_ok(clReleaseKernel(kernel));
    }
    assert_int_equal(failures, 0);
}

static void vectors_equal_scalars_whatever_the_neighbours(void **state)
{
    (void)state;
    for (int type = 0; type < FORMAT_COUNT; type++) {
        if (tables[type].function_count == 0)
            continue;
        cl_kernel kernel = build_table_kernel(type);
        double *results = calloc(tables[type].function_count * sample_count, sizeof *results);
        run_table(kernel, &tables[type], 1, results);
        assert_same_as_scalar(type, results);
        run_table(kernel, &tables[type], SHUFFLE_STRIDE, results);
        assert_same_as_scalar(type, results);
        free(results);
        assert_ok(clReleaseKernel(kernel));
    }
}

/* The driver reads its settings once, so each choice of them gets a process. */
static bool passes_with(const char *isa, bool is_scalar, struct CMUnitTest test)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        setenv("WEFT_ISA", isa, true);
        if (is_scalar)
            setenv("WEFT_LANES", "1", true);
        const struct CMUnitTest tests[] = {test};
        int failures = cmocka_run_group_tests_name(isa, tests, open_device, close_device);
        fflush(stdout);
        _exit(failures);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
    if (argc == 3)
        filter = argv[1], sample_count = strtoul(argv[2], NULL, 10);
    for (int type = 0; type < FORMAT_COUNT; type++)
        fill_table(type);
    static const struct {
        const char *isa;
        bool is_flushing;
    } modes[] = {{"avx512", false}, {"avx2", false}, {"sse4.2", false}, {"avx512", true}, {"avx2", true}};
    bool passed = true;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        is_flushing = modes[i].is_flushing;
        passed &= passes_with(modes[i].isa, true, (struct CMUnitTest)cmocka_unit_test(scalars_are_accurate));
        passed &=
            passes_with(modes[i].isa, false,
                        (struct CMUnitTest)cmocka_unit_test(vectors_equal_scalars_whatever_the_neighbours));
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
