/* Runs expressions of x, y and z over seeded values of any scalar type, at any vector width. */
#pragma once
#include "support/support.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VALUE_COUNT = 48 * 32, MAX_EXPRESSIONS = 24 }; /* every width divides the count */

struct type {
    const char *name;
    int bits;
    bool is_signed;
    int precision; /* 0 for an integer */
};

enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE, TYPE_COUNT };
static const struct type types[TYPE_COUNT] = {
    {"char", 8, true, 0},   {"uchar", 8, false, 0},  {"short", 16, true, 0},   {"ushort", 16, false, 0},
    {"int", 32, true, 0},   {"uint", 32, false, 0},  {"long", 64, true, 0},    {"ulong", 64, false, 0},
    {"half", 16, true, 11}, {"float", 32, true, 24}, {"double", 64, true, 53},
};
static const int widths[] = {1, 2, 3, 4, 8, 16};

static inline uint64_t all_bits(const struct type *type)
{
    return UINT64_MAX >> (64 - type->bits);
}

static inline __int128 largest_integer(const struct type *type)
{
    return all_bits(type) >> type->is_signed;
}

static inline __int128 smallest_integer(const struct type *type)
{
    return type->is_signed ? -largest_integer(type) - 1 : 0;
}

static inline __int128 integer_of(const struct type *type, uint64_t bits)
{
    return bits > largest_integer(type) ? (__int128)bits - all_bits(type) - 1 : bits;
}

static inline int largest_exponent(const struct type *type)
{
    return (1 << (type->bits - type->precision - 1)) - 1;
}

/* A long double holds every value of every type. */
static inline long double number_of(const struct type *type, uint64_t bits)
{
    if (type->precision == 0)
        return (long double)integer_of(type, bits);
    int bias = largest_exponent(type), places = type->precision - 1;
    int field = (int)(bits >> places) & (2 * bias + 1);
    uint64_t fraction = bits & ((1ULL << places) - 1);
    long double magnitude = field == 2 * bias + 1 ? (fraction ? NAN : INFINITY)
                            : field == 0          ? ldexpl(fraction, 1 - bias - places)
                                                  : ldexpl(fraction | 1ULL << places, field - bias - places);
    return bits >> (type->bits - 1) ? -magnitude : magnitude;
}

/* Mostly long runs of ones or zeros, which is where rounding and saturation turn. */
static inline uint64_t telling_bits(const struct type *type, uint64_t *seed)
{
    uint64_t choice = next_random(seed), bits = next_random(seed);
    uint64_t high = 1ULL << bits % type->bits, low = 1ULL << (bits >> 8) % type->bits;
    if (choice % 4 != 0)
        bits = (choice & 4 ? high : high - low) + (choice >> 8) % 3 - 1;
    if (choice & 8)
        bits = ~bits;
    if (type->precision != 0 && choice & 48) { /* an exponent in the range of the integers */
        int places = type->precision - 1, bias = largest_exponent(type);
        uint64_t field = bias - 2 + (choice >> 16) % (bias < 66 ? bias + 4 : 68);
        bits = choice >> 63 << (type->bits - 1) | field << places | (bits & ((1ULL << places) - 1));
    }
    return bits & all_bits(type);
}

/* In an expression, T is the operands' type and NAMED(prefix, suffix) has the width in the middle. */
struct elementwise {
    const struct type *operand, *result;
    int width;
    const char *expressions[MAX_EXPRESSIONS + 1]; /* ends with NULL */
    uint64_t inputs[3][VALUE_COUNT];
    uint64_t outputs[MAX_EXPRESSIONS][VALUE_COUNT];
};

static inline char *elementwise_source(const struct elementwise *run)
{
    char *source, width[8] = "";
    size_t size;
    FILE *text = open_memstream(&source, &size);
    if (run->width > 1)
        snprintf(width, sizeof width, "%d", run->width);
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", text);
    fprintf(text, "#define NAMED(a, b) a##%s%sb\n", width, *width ? "##" : "");
    fputs(run->width > 1
              ? "#define LOAD(p) NAMED(vload, )(i, p)\n#define STORE(v, p) NAMED(vstore, )(v, i, p)\n"
              : "#define LOAD(p) (p)[i]\n#define STORE(v, p) (p)[i] = v\n",
          text);
    fprintf(text, "typedef %s%s T; enum { COUNT = %d };\n", run->operand->name, width, VALUE_COUNT);
    fprintf(text, "kernel void run(global %s *in, global %s *out) {\n", run->operand->name,
            run->result->name);
    fputs("size_t i = get_global_id(0); T x = LOAD(in), y = LOAD(in + COUNT), z = LOAD(in + 2 * COUNT);\n",
          text);
    for (int i = 0; run->expressions[i]; i++)
        fprintf(text, "STORE(NAMED(convert_%s, )(%s), out + %d * COUNT);\n", run->result->name,
                run->expressions[i], i);
    fputs("}\n", text);
    fclose(text);
    return source;
}

/* Fills `inputs` and `outputs`. */
static inline void run_elementwise(struct elementwise *run, uint64_t seed)
{
    static char in[sizeof run->inputs], out[sizeof run->outputs];
    size_t operand_size = run->operand->bits / 8, result_size = run->result->bits / 8;
    for (size_t i = 0; i < 3 * VALUE_COUNT; i++) {
        uint64_t bits = run->inputs[i / VALUE_COUNT][i % VALUE_COUNT] = telling_bits(run->operand, &seed);
        memcpy(in + i * operand_size, &bits, operand_size);
    }
    char *source = elementwise_source(run);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "run");
    run_kernel(kernel, RANGE(VALUE_COUNT / run->width, 0), ARRAY(in), ARRAY(out));
    memset(run->outputs, 0, sizeof run->outputs);
    for (size_t i = 0; i < MAX_EXPRESSIONS * VALUE_COUNT; i++)
        memcpy(&run->outputs[i / VALUE_COUNT][i % VALUE_COUNT], out + i * result_size, result_size);
    clReleaseKernel(kernel);
    free(source);
}

static inline void assert_element(const struct elementwise *run, int expression, int i, long double expected)
{
    long double got = number_of(run->result, run->outputs[expression][i]);
    if (isnan(got) ? isnan(expected) : got == expected && signbit(got) == signbit(expected))
        return;
    fail_msg("%s on %s, width %d, with x=%#lx y=%#lx z=%#lx is %.21Lg, not %.21Lg",
             run->expressions[expression], run->operand->name, run->width, run->inputs[0][i],
             run->inputs[1][i], run->inputs[2][i], got, expected);
}
