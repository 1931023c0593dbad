/* Addressing, filtering and mip levels, against the specification's formulas in double precision. */
#include "support/support.h"
#include <math.h>
#include <string.h>

enum { POINTS = 256, WIDTH = 5, HEIGHT = 4, DEPTH = 3 };

static const int sides[3] = {WIDTH, HEIGHT, DEPTH};
static uint8_t voxels[DEPTH][HEIGHT][WIDTH];

static cl_mem make_image(cl_mem_flags flags, cl_channel_type type, cl_image_desc desc, void *host)
{
    cl_int status;
    cl_mem image = clCreateImage(context, flags, &(cl_image_format){CL_R, type}, &desc, host, &status);
    assert_ok(status);
    return image;
}

static double voxel_at(cl_addressing_mode mode, const int wanted[3])
{
    int at[3];
    for (int axis = 0; axis < 3; axis++) {
        int side = sides[axis], folded = (wanted[axis] % (2 * side) + 2 * side) % (2 * side);
        if (mode == CL_ADDRESS_REPEAT)
            at[axis] = folded % side;
        else if (mode == CL_ADDRESS_MIRRORED_REPEAT)
            at[axis] = folded < side ? folded : 2 * side - 1 - folded;
        else
            at[axis] = (int)fmin(fmax(wanted[axis], 0), side - 1);
        if (mode == CL_ADDRESS_CLAMP && at[axis] != wanted[axis])
            return 0;
    }
    return voxels[at[2]][at[1]][at[0]] / 255.0;
}

static double sample_at(cl_addressing_mode mode, bool is_linear, cl_float4 point)
{
    double sum = 0;
    for (int corner = 0; corner < (is_linear ? 8 : 1); corner++) {
        double weight = 1;
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            double position = (double)point.s[axis] * sides[axis] - (is_linear ? 0.5 : 0);
            at[axis] = (int)floor(position) + (corner >> axis & 1);
            weight *= is_linear ? 1 - fabs(position - at[axis]) : 1;
        }
        sum += weight * voxel_at(mode, at);
    }
    return sum;
}

static void every_sampler_follows_the_formulas(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(SOURCE(kernel void sample(read_only image3d_t image, sampler_t sampler,
                                                              global float4 * points, global float *results) {
                                        results[get_global_id(0)] =
                                            read_imagef(image, sampler, points[get_global_id(0)]).x;
                                    }),
                                    "", "sample");
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof voxels; i++)
        ((uint8_t *)voxels)[i] = next_random(&seed);
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D, WIDTH, HEIGHT, DEPTH};
    cl_mem image = make_image(CL_MEM_COPY_HOST_PTR, CL_UNORM_INT8, desc, voxels);
    cl_float4 points[POINTS];
    for (size_t i = 0; i < 4 * COUNT_OF(points); i++) /* never on the edge between two pixels */
        points[i / 4].s[i % 4] = (float)(2 * (int)(next_random(&seed) % 2048) - 1535) / 1024;

    for (int variant = 0; variant < 8; variant++) {
        cl_addressing_mode mode = CL_ADDRESS_CLAMP_TO_EDGE + variant / 2;
        cl_sampler sampler = clCreateSampler(context, CL_TRUE, mode, CL_FILTER_NEAREST + variant % 2, NULL);
        float results[POINTS] = {0};
        run_kernel(kernel, RANGE(POINTS, 0), VALUE(image), VALUE(sampler), ARRAY(points), ARRAY(results));
        for (int i = 0; i < POINTS; i++)
            assert_true(fabs(results[i] - sample_at(mode, variant % 2, points[i])) < 1e-6);
        assert_ok(clReleaseSampler(sampler));
    }
    assert_ok(clReleaseMemObject(image) | clReleaseKernel(kernel));
}

static void no_coordinate_reaches_outside_the_image(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        SOURCE(constant float wild[] = {0.0f / 0.0f, 1 / 0.0f, -1 / 0.0f, 1e30f, -3e9f, 1, -1e-9f, 2e9f};
               kernel void stray(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
                   float2 at = (float2)(wild[get_global_id(0) % 8], wild[get_global_id(0) / 8]);
                   int2 far = convert_int2_sat(at * 3);
                   write_imagef(out, far + (int2)(-1, 0),
                                read_imagef(in, sampler, at) + read_imagef(in, sampler, far) +
                                    read_imagef(in, far));
               }),
        "", "stray");
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, 3, 3};
    uint8_t *in = allocate_guarded(9), *out = allocate_guarded(9);
    memset(in, 255, 9);
    cl_mem source = make_image(CL_MEM_USE_HOST_PTR, CL_UNORM_INT8, desc, in);
    cl_mem target = make_image(CL_MEM_USE_HOST_PTR, CL_UNORM_INT8, desc, out);
    for (int variant = 0; variant < 20; variant++) {
        cl_sampler sampler = clCreateSampler(context, variant / 10, CL_ADDRESS_NONE + variant % 5,
                                             CL_FILTER_NEAREST + variant % 2, NULL);
        run_kernel(kernel, RANGE(64, 0), VALUE(source), VALUE(target), VALUE(sampler));
        assert_ok(clReleaseSampler(sampler));
    }
    assert_memory_equal(out - 4, ((uint8_t[13]){[4 + 2] = 255}), 13);
    assert_ok(clReleaseMemObject(source) | clReleaseMemObject(target) | clReleaseKernel(kernel));
    free_guarded(in, 9);
    free_guarded(out, 9);
}

static cl_sampler_properties float_property(float value)
{
    cl_sampler_properties bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

static void mip_levels_are_written_chosen_and_blended(void **state)
{
    (void)state;
    cl_program program = build_program(
        "#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable\n"
        "#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable\n" SOURCE(
            kernel void paint(write_only image2d_t image) {
                for (int level = 0; level < get_image_num_mip_levels(image); level++)
                    write_imagef(image, (int2)(get_global_id(0) % 8, get_global_id(0) / 8), level,
                                 (float4)(10 * level));
            } kernel void look(read_only image2d_t image, sampler_t sampler, global float *values) {
                size_t i = get_global_id(0);
                values[i] =
                    i < 4 ? read_imagef(image, sampler, (float2)0.7f, values[i]).x
                          : read_imagef(image, sampler, (float2)0.7f, (float2)(values[i], 0), (float2)0).x;
            }),
        "-cl-std=CL2.0");
    cl_kernel paint = make_kernel(program, "paint"), look = make_kernel(program, "look");
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, 8, 5, .num_mip_levels = 4};
    cl_mem image = make_image(0, CL_FLOAT, desc, NULL);
    run_kernel(paint, RANGE(40, 0), VALUE(image));
    float last[2];
    assert_ok(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[]){0, 0, 2}, (size_t[]){2, 1, 1}, 0, 0, last,
                                 0, NULL, NULL));
    assert_true(last[0] == 20 && last[1] == 20);
    assert_status(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[]){0, 0, 4}, (size_t[]){1, 1, 1}, 0, 0,
                                     last, 0, NULL, NULL),
                  CL_INVALID_MIP_LEVEL);

    const cl_sampler_properties properties[] = {CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_LINEAR,
                                                CL_SAMPLER_LOD_MAX, float_property(2.5F), 0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, properties, NULL);
    float values[] = {-1, 0.25F, 2, 9, 0.25F};
    run_kernel(look, RANGE(COUNT_OF(values), 0), VALUE(image), VALUE(sampler), ARRAY(values));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_true(fabsf(values[i] - (float[]){0, 2.5F, 20, 25, 10}[i]) < 1e-4F);
    assert_ok(clReleaseSampler(sampler) | clReleaseMemObject(image));
    assert_ok(clReleaseKernel(paint) | clReleaseKernel(look) | clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sampler_follows_the_formulas),
        cmocka_unit_test(no_coordinate_reaches_outside_the_image),
        cmocka_unit_test(mip_levels_are_written_chosen_and_blended),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
