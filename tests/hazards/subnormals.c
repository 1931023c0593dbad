/* Under -cl-denorms-are-zero results are flushed as the processor does it, whatever a variant knows of the
 * operands. Without it they are kept. */
#include "support/spirv_frame.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FLUSHING "-cl-std=CL3.0 -cl-denorms-are-zero"
#define TINY 0x1p-140f
#define BELOW_ONE 0x1.fffffep-1f

enum { ITEMS = 64 };

static bool can_flush(void)
{
    char name[256];
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    return strcasestr(name, "avx");
}

static void assert_bits(double result, double expected, const char *what)
{
    if (result != expected || !signbit(result) != !signbit(expected))
        fail_msg("%s gives %a, not %a", what, result, expected);
}

/* ---- Results ---- */

struct example {
    const char *expression;
    double a, b, c, kept, flushed;
};

/* Each of a, b and c comes from memory or from an integer argument, which a tuned variant takes for a
 * constant. */
static void check_example(const char *type, const struct example *example, bool flushes)
{
    enum { MIXES = 8 };
    bool is_float = strcmp(type, "float") == 0;
    char source[2048];
    snprintf(source, sizeof source,
             "typedef %s T; typedef %s4 T4; typedef %s Bits; T f(T a, T b, T c) { return %s; }\n"
             "#define PICK(is_known, name) (is_known ? __builtin_astype(name, T) : in[id].name)\n"
             "#define MIX(n) out[id * 8 + n] = f(PICK(n & 1, x), PICK(n & 2, y), PICK(n & 4, z));\n"
             "kernel void test(global T *out, global const T4 *in, Bits x, Bits y, Bits z) {"
             "size_t id = get_global_id(0); MIX(0) MIX(1) MIX(2) MIX(3) MIX(4) MIX(5) MIX(6) MIX(7) }",
             type, type, is_float ? "int" : "long", example->expression);
    cl_kernel kernel = build_kernel(source, flushes ? FLUSHING : "-cl-std=CL3.0", "test");
    float floats[ITEMS][4], float_results[ITEMS * MIXES];
    double doubles[ITEMS][4], double_results[ITEMS * MIXES];
    for (int i = 0; i < ITEMS * 4; i++)
        floats[i / 4][i % 4] =
            (float)(doubles[i / 4][i % 4] = (double[]){example->a, example->b, example->c, 0}[i % 4]);
    if (is_float)
        run_kernel(kernel, RANGE(ITEMS, 0), ARRAY(float_results), ARRAY(floats), VALUE(floats[0][0]),
                   VALUE(floats[0][1]), VALUE(floats[0][2]));
    else
        run_kernel(kernel, RANGE(ITEMS, 0), ARRAY(double_results), ARRAY(doubles), VALUE(doubles[0][0]),
                   VALUE(doubles[0][1]), VALUE(doubles[0][2]));
    for (int i = 0; i < ITEMS * MIXES; i++)
        assert_bits(is_float ? float_results[i] : double_results[i],
                    flushes && can_flush() ? example->flushed : example->kept, example->expression);
    assert_ok(clReleaseKernel(kernel));
}

static void check_list(const char *type, const struct example *examples, size_t count)
{
    for (size_t i = 0; i < 2 * count; i++)
        check_example(type, &examples[i / 2], i % 2);
}
#define check_examples(type, ...) \
    check_list(type, (struct example[]){__VA_ARGS__}, COUNT_OF(((struct example[]){__VA_ARGS__})))

static void subnormal_results_are_zero(void **state)
{
    (void)state;
    check_examples("float", {"a * b", -0x1p-70, 0x1p-70, 0, -TINY, -0.0},
                   {"a / b", 0x1p-70, 0x1p70, 0, TINY, 0},
                   {"a + b", 1.5 * FLT_MIN, -FLT_MIN, 0, FLT_MIN / 2, 0},
                   {"a - b", FLT_MIN, 1.5 * FLT_MIN, 0, -FLT_MIN / 2, -0.0},
                   {"fma(a, b, c)", 1.5, FLT_MIN, -FLT_MIN, FLT_MIN / 2, 0},
                   {"fabs(a * a) * b * c", 0x1p-35, 0x1p-70, 0x1p70, 0x1p-70, 0},
                   {"a - b == 0", 1.5 * FLT_MIN, FLT_MIN, 0, 0, 1},
                   {"(a - b + 0.0f) * 0x1p100f", FLT_MIN, 1.5 * FLT_MIN, 0, -0x1p-27, 0});
    check_examples("double", {"a * b", 0x1p-520, 0x1p-520, 0, 0x1p-1040, 0},
                   {"(float)a", TINY, 0, 0, TINY, 0});
}

/* With an unbounded exponent, each of the flushed ones is just below the smallest normal number. */
static void tininess_is_the_processors(void **state)
{
    (void)state;
    check_examples("float", {"a * b", BELOW_ONE, FLT_MIN, 0, FLT_MIN, 0},
                   {"a * b", 0x1.fffffcp-1, 0x1.000002p-126, 0, FLT_MIN, FLT_MIN},
                   {"a / b", BELOW_ONE, 0x1p126, 0, FLT_MIN, 0},
                   {"fma(a, b, c)", -0x1p-24, FLT_MIN, FLT_MIN, FLT_MIN, 0},
                   {"fma(a, b, c)", -0x1p-25, FLT_MIN, FLT_MIN, FLT_MIN, FLT_MIN});
    check_examples("double", {"a * b", 1 - 0x1p-53, DBL_MIN, 0, DBL_MIN, 0},
                   {"(float)a", 0x1.fffffep-127, 0, 0, FLT_MIN, 0},
                   {"(float)a", 0x1.ffffffp-127, 0, 0, FLT_MIN, FLT_MIN});
}

static void identities_flush_too(void **state)
{
    (void)state;
    check_examples("float", {"a * b", TINY, 1, 0, TINY, 0}, {"a * b", TINY, -1, 0, -TINY, -0.0},
                   {"a / b", TINY, 1, 0, TINY, 0}, {"a + b", TINY, -0.0, 0, TINY, 0},
                   {"b - a", TINY, -0.0, 0, -TINY, -0.0}, {"fma(a, b, c)", TINY, 1, -0.0, TINY, 0},
                   {"(c > 0 ? -a : c) * b", TINY, 1, 1, -TINY, -0.0}, {"(double)a * b", TINY, 1, 0, TINY, 0},
                   {"a * b > c * b", TINY, 1, 0, 1, 0}, {"a * b == a", TINY, 1, 0, 1, 0},
                   {"c > 0 ? a + b : a", TINY, 1, 0, TINY, TINY},
                   {"sub_group_reduce_add(get_sub_group_local_id() ? b : a)", TINY, -0.0, 0, TINY, 0});
}

static void operands_and_other_types_are_kept(void **state)
{
    (void)state;
    check_examples("float", {"a", TINY, 0, 0, TINY, TINY}, {"a * b", TINY, 0x1p100, 0, 0x1p-40, 0x1p-40},
                   {"a > b", TINY, 0, 0, 1, 1}, {"fmax(a, b)", TINY, 0, 0, TINY, TINY},
                   {"nextafter(a, b)", 0, 1, 0, FLT_TRUE_MIN, FLT_TRUE_MIN},
                   {"ilogb(a)", TINY, 0, 0, -140, -140},
                   {"fmod(a, b)", 0x1.800002p-125, 0x1.000002p-126, 0, 0x1p-126, 0x1p-126},
                   {"(half)a * (half)b", 0x1p-10, 0x1p-10, 0, 0x1p-20, 0x1p-20},
                   {"({ ushort h; vstore_half_rtp(a, 0, (half *)&h); vload_half(0, (half *)&h); })", TINY, 0,
                    0, 0x1p-24, 0x1p-24},
                   {"(long double)a * b", 0x1p-70, 0x1p-70, 0, TINY, TINY});
    check_examples("double", {"convert_float_rtp(a)", 0x1.00001p-140, 0, 0, 0x1.008p-140, 0x1.008p-140});
}

static void atomic_sums_flush_whatever_they_add(void **state)
{
    (void)state;
    const char *source = SOURCE(kernel void test(global atomic_float * sums, float addend) {
        local atomic_float own[64];
        size_t id = get_global_id(0);
        atomic_init(&own[id], atomic_load(&sums[id]));
        atomic_fetch_add_explicit(&own[id], addend, memory_order_relaxed);
        atomic_store(&sums[id + 64], atomic_load(&own[id]));
        atomic_fetch_add_explicit(&sums[id], addend, memory_order_relaxed);
    });
    cl_kernel kernel = build_kernel(source, FLUSHING, "test");
    float sums[2 * ITEMS], addend = -0.0F;
    for (int i = 0; i < ITEMS; i++)
        sums[i] = TINY;
    run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(sums), VALUE(addend));
    for (int i = 0; i < 2 * ITEMS; i++)
        assert_bits(sums[i], can_flush() ? 0 : TINY, "an atomic sum");
    assert_ok(clReleaseKernel(kernel));
}

static void images_keep_their_pixels(void **state)
{
    (void)state;
    const char *source = SOURCE(kernel void test(read_write image2d_t image, global float *out) {
        write_imagef(image, (int2)0, *out);
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
        *out = -read_imagef(image, (int2)0).y;
    });
    cl_kernel kernel = build_kernel(source, FLUSHING, "test");
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem image =
        clCreateImage(context, CL_MEM_READ_WRITE, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL);
    float pixel[] = {TINY};
    run_kernel(kernel, RANGE(1, 1), VALUE(image), ARRAY(pixel));
    assert_bits(*pixel, -TINY, "a pixel");
    assert_ok(clReleaseMemObject(image));
    assert_ok(clReleaseKernel(kernel));
}

/* ---- Which programs flush ---- */

#define HALVE "float halve(float x) { return x / 2; }\n"
#define CALL_HALVE "float halve(float); kernel void k(global float *x) { *x = halve(*x); }\n"

/* Releases the program, whose kernel halves a float. */
static void assert_flushes(cl_program program, bool is_expected)
{
    cl_kernel kernel = make_kernel(program, "k");
    float x[] = {FLT_MIN};
    run_kernel(kernel, RANGE(1, 1), ARRAY(x));
    assert_bits(*x, is_expected && can_flush() ? 0 : 0x1p-127, "half of FLT_MIN");
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
}

static cl_program built(cl_program program, const char *options)
{
    assert_ok(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static cl_program compiled(const char *source, const char *options)
{
    cl_program program = make_program(source);
    assert_ok(clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    return program;
}

/* Releases its inputs, of which the second may be NULL. */
static cl_program linked(cl_program first, cl_program second, const char *options)
{
    cl_int status;
    cl_program program = clLinkProgram(context, 0, NULL, options, second ? 2 : 1,
                                       (cl_program[]){first, second}, NULL, NULL, &status);
    assert_ok(status);
    assert_ok(clReleaseProgram(first));
    assert_ok(second ? clReleaseProgram(second) : CL_SUCCESS);
    return program;
}

static cl_program reloaded(cl_program program)
{
    size_t size;
    assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    assert_ok(clReleaseProgram(program));
    program =
        clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    return program;
}

static void three_options_allow_it(void **state)
{
    (void)state;
    assert_flushes(build_program(HALVE CALL_HALVE, "-cl-denorms-are-zero -g -cl-opt-disable"), true);
    assert_flushes(build_program(HALVE CALL_HALVE, "-cl-unsafe-math-optimizations"), true);
    assert_flushes(build_program(HALVE CALL_HALVE, "-cl-fast-relaxed-math"), true);
    assert_flushes(build_program(HALVE CALL_HALVE, "-cl-finite-math-only -cl-no-signed-zeros -cl-mad-enable"),
                   false);
}

static void every_function_of_a_kernel_must_allow_it(void **state)
{
    (void)state;
    assert_flushes(linked(compiled(HALVE, FLUSHING), compiled(CALL_HALVE, FLUSHING), ""), true);
    assert_flushes(linked(compiled(HALVE, ""), compiled(CALL_HALVE, FLUSHING), ""), false);
    assert_flushes(linked(compiled(HALVE, FLUSHING), compiled(CALL_HALVE, ""), ""), false);
    assert_flushes(linked(compiled(HALVE CALL_HALVE, FLUSHING), compiled("kernel void other() {}", ""), ""),
                   true);
}

static void a_link_allows_it_for_objects_and_open_libraries(void **state)
{
    (void)state;
    const char *option = "-cl-denorms-are-zero";
    assert_flushes(linked(compiled(HALVE CALL_HALVE, ""), NULL, option), true);
    cl_program open = linked(compiled(HALVE, ""), NULL, "-create-library -enable-link-options");
    assert_flushes(linked(open, compiled(CALL_HALVE, ""), option), true);
    cl_program closed = linked(compiled(HALVE, ""), NULL, "-create-library");
    assert_flushes(linked(closed, compiled(CALL_HALVE, ""), option), false);
}

static void a_binary_keeps_its_choice(void **state)
{
    (void)state;
    assert_flushes(built(reloaded(build_program(HALVE CALL_HALVE, FLUSHING)), ""), true);
    assert_flushes(built(reloaded(build_program(HALVE CALL_HALVE, "")), FLUSHING), false);
}

static cl_program halving_module(const char *annotations)
{
    return MODULE(.annotations = annotations, .declarations = "%half = OpConstant %float 0.5",
                  .body = "%bits = OpLoad %int %place %real = OpBitcast %float %bits "
                          "%halved = OpFMul %float %real %half %r = OpBitcast %int %halved");
}

static void spirv_flushes_unless_it_asks_not_to(void **state)
{
    (void)state;
    assert_flushes(built(halving_module(""), FLUSHING), true);
    assert_flushes(built(halving_module(""), ""), false);
    assert_flushes(built(halving_module("OpExecutionMode %main DenormPreserve 32"), FLUSHING), false);
}

/* ---- The threads ---- */

static void a_child_kernel_flushes(void **state)
{
    (void)state;
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
    cl_command_queue on_device = clCreateCommandQueueWithProperties(context, device, properties, NULL);
    const char *source =
        "kernel void k(global float *x) {"
        "enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *x /= 2; }); }";
    assert_flushes(build_program(source, FLUSHING), true);
    assert_flushes(build_program(source, "-cl-std=CL3.0"), false);
    assert_ok(clReleaseCommandQueue(on_device));
}

/* The calling thread runs small launches itself, and shares large ones with the workers. */
static void no_thread_is_left_flushing(void **state)
{
    (void)state;
    static float numbers[1 << 18];
    const char *source = "kernel void k(global float *x) { x[get_global_id(0)] /= 2; }";
    cl_kernel kernels[] = {build_kernel(source, FLUSHING, "k"), build_kernel(source, "", "k")};
    for (int round = 0; round < 40; round++) {
        size_t count = round < 20 ? 1 : COUNT_OF(numbers);
        for (size_t i = 0; i < count; i++)
            numbers[i] = FLT_MIN;
        run_kernel(kernels[round % 2], RANGE(count, 0), BYTES(numbers, count * sizeof *numbers));
        double expected = round % 2 == 0 && can_flush() ? 0 : 0x1p-127;
        for (size_t i = 0; i < count; i++)
            assert_bits(numbers[i], expected, "the kernel");
        volatile float smallest = FLT_MIN;
        assert_bits(smallest / 2, 0x1p-127, "the host");
    }
    assert_ok(clReleaseKernel(kernels[0]));
    assert_ok(clReleaseKernel(kernels[1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subnormal_results_are_zero),
        cmocka_unit_test(tininess_is_the_processors),
        cmocka_unit_test(identities_flush_too),
        cmocka_unit_test(operands_and_other_types_are_kept),
        cmocka_unit_test(atomic_sums_flush_whatever_they_add),
        cmocka_unit_test(images_keep_their_pixels),
        cmocka_unit_test(three_options_allow_it),
        cmocka_unit_test(every_function_of_a_kernel_must_allow_it),
        cmocka_unit_test(a_link_allows_it_for_objects_and_open_libraries),
        cmocka_unit_test(a_binary_keeps_its_choice),
        cmocka_unit_test(spirv_flushes_unless_it_asks_not_to),
        cmocka_unit_test(a_child_kernel_flushes),
        cmocka_unit_test(no_thread_is_left_flushing),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
