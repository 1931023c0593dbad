/* Pixels in every format: what their bytes are, and that the host and kernels agree on them. */
#include "support/support.h"
#include <math.h>
#include <string.h>

enum { WIDTH = 256 };

static const char source[] = SOURCE(
    kernel void store(write_only image2d_t image, global float4 *colors, int kind) {
        int2 at = (int2)(get_global_id(0), 0);
        if (kind == 'f')
            write_imagef(image, at, colors[at.x]);
        else if (kind == 'i')
            write_imagei(image, at, as_int4(colors[at.x]));
        else
            write_imageui(image, at, as_uint4(colors[at.x]));
    }

    kernel void load(read_only image2d_t image, global float4 *colors, int kind, sampler_t sampler) {
        int2 at = (int2)(get_global_id(0), 0);
        float2 centre = convert_float2(at) + 0.5f;
        if (kind == 'f')
            colors[at.x] = at.x % 3 ? read_imagef(image, at) : read_imagef(image, sampler, centre);
        else
            colors[at.x] =
                as_float4(at.x % 3 ? read_imageui(image, at) : read_imageui(image, sampler, centre));
    });

static cl_kernel store, load;
static cl_sampler nearest;
static const size_t origin[3], whole[3] = {WIDTH, 1, 1};

static cl_mem make_row(cl_image_format format)
{
    cl_int status;
    cl_mem image = clCreateImage2D(context, 0, &format, WIDTH, 1, 0, NULL, &status);
    assert_ok(status);
    return image;
}

static int kind_of(cl_channel_type type)
{
    return type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32       ? 'i'
           : type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? 'u'
                                                                   : 'f';
}

static void store_and_read(cl_mem image, int kind, cl_float4 *colors, char *bytes)
{
    run_kernel(store, RANGE(WIDTH, 0), VALUE(image), BYTES(colors, WIDTH * sizeof *colors), VALUE(kind));
    assert_ok(clEnqueueReadImage(queue, image, CL_TRUE, origin, whole, 0, 0, bytes, 0, NULL, NULL));
}

static void load_all(cl_mem image, int kind, cl_float4 *colors)
{
    run_kernel(load, RANGE(WIDTH, 0), VALUE(image), BYTES(colors, WIDTH * sizeof *colors), VALUE(kind),
               VALUE(nearest));
}

static void channels_lie_where_the_specification_says(void **state)
{
    (void)state;
    static const struct {
        cl_image_format format;
        cl_float4 color, read_back;
        size_t size;
        uint64_t bytes;
    } cases[] = {
        {{CL_RGBA, CL_UNORM_INT8}, {{0.2F, 2, -1, NAN}}, {{0.2F, 1, 0, 0}}, 4, 0x0000ff33},
        {{CL_BGRA, CL_UNORM_INT8}, {{0.2F, 0.4F, 0.6F, 1}}, {{0.2F, 0.4F, 0.6F, 1}}, 4, 0xff336699},
        {{CL_ARGB, CL_UNORM_INT8}, {{0.2F, 0.4F, 0.6F, 1}}, {{0.2F, 0.4F, 0.6F, 1}}, 4, 0x996633ff},
        {{CL_sRGBA, CL_UNORM_INT8}, {{0.2158605F, 1, 0, 0.2F}}, {{0.2158605F, 1, 0, 0.2F}}, 4, 0x3300ff80},
        {{CL_RG, CL_SNORM_INT16}, {{-2, NAN, 1, 0}}, {{-1, 0, 0, 1}}, 4, 0x00008001},
        {{CL_A, CL_UNORM_INT16}, {{1, 1, 1, 0.2F}}, {{0, 0, 0, 0.2F}}, 2, 0x3333},
        {{CL_LUMINANCE, CL_UNORM_INT8}, {{0.2F, 1, 1, 0}}, {{0.2F, 0.2F, 0.2F, 1}}, 1, 0x33},
        {{CL_INTENSITY, CL_FLOAT}, {{-2, 1, 1, 1}}, {{-2, -2, -2, -2}}, 4, 0xc0000000},
        {{CL_RGB, CL_UNORM_SHORT_565}, {{1, 0, 1, 0}}, {{1, 0, 1, 1}}, 2, 0xf81f},
        {{CL_RGBA, CL_UNORM_INT_101010_2}, {{1, 0, 1, 0}}, {{1, 0, 1, 0}}, 4, 0xffc00ffc},
        {{CL_ABGR, WEFT_UNORM_INT_2_101010_EXT},
         {{1, 0, 1 / 3.0F, 2 / 3.0F}},
         {{1, 0, 1 / 3.0F, 2 / 3.0F}},
         4,
         0x955003ff},
        {{CL_RGBA, CL_HALF_FLOAT}, {{1, -2, 0.5F, 0}}, {{1, -2, 0.5F, 0}}, 8, 0x00003800c0003c00},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_mem image = make_row(cases[i].format);
        cl_float4 colors[WIDTH] = {cases[i].color};
        char bytes[WIDTH * sizeof(cl_float4)];
        store_and_read(image, 'f', colors, bytes);
        assert_memory_equal(bytes, &cases[i].bytes, cases[i].size);
        load_all(image, 'f', colors);
        for (int channel = 0; channel < 4; channel++)
            assert_true(fabsf(colors[0].s[channel] - cases[i].read_back.s[channel]) < 2e-6F);
        assert_ok(clReleaseMemObject(image));
    }
}

static void integers_saturate(void **state)
{
    (void)state;
    cl_mem image = make_row((cl_image_format){CL_RG, CL_SIGNED_INT8});
    cl_int4 values[WIDTH] = {{{300, -300, 5, 5}}};
    char bytes[WIDTH * 2];
    store_and_read(image, 'i', (cl_float4 *)values, bytes);
    load_all(image, 'i', (cl_float4 *)values);
    assert_memory_equal(values, ((int[]){127, -128, 0, 1}), sizeof *values);
    assert_ok(clReleaseMemObject(image));
}

static void fill_with_random_colors(cl_mem image, int kind, uint64_t *seed)
{
    for (size_t x = 0; x < WIDTH; x++) {
        cl_float4 real;
        cl_int4 integer;
        for (int channel = 0; channel < 4; channel++) {
            real.s[channel] = (float)(next_random(seed) % 2400) / 1000 - 1.2F;
            integer.s[channel] = (int)next_random(seed) >> x % 32;
        }
        assert_ok(clEnqueueFillImage(queue, image, kind == 'f' ? (void *)&real : &integer, (size_t[3]){x},
                                     (size_t[3]){1, 1, 1}, 0, NULL, NULL));
    }
}

static void kernels_write_back_what_the_host_filled(void **state)
{
    (void)state;
    cl_image_format formats[128];
    cl_uint count;
    uint64_t seed = 1;
    assert_ok(
        clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE1D, COUNT_OF(formats), formats, &count));
    assert_in_range(count, 79, COUNT_OF(formats));
    for (cl_uint i = 0; i < count; i++) {
        cl_mem image = make_row(formats[i]), copy = make_row(formats[i]);
        int kind = kind_of(formats[i].image_channel_data_type);
        cl_float4 colors[WIDTH] = {0};
        char filled[sizeof colors] = {0}, written[sizeof colors] = {0};
        fill_with_random_colors(image, kind, &seed);
        assert_ok(clEnqueueReadImage(queue, image, CL_TRUE, origin, whole, 0, 0, filled, 0, NULL, NULL));
        load_all(image, kind, colors);
        store_and_read(copy, kind, colors, written);
        if (memcmp(filled, written, sizeof filled) != 0)
            fail_msg("order 0x%x, type 0x%x", formats[i].image_channel_order,
                     formats[i].image_channel_data_type);
        assert_ok(clReleaseMemObject(image) | clReleaseMemObject(copy));
    }
}

static void srgb_reads_follow_the_curve(void **state)
{
    (void)state;
    cl_mem image = make_row((cl_image_format){CL_sRGBA, CL_UNORM_INT8});
    uint32_t pixels[WIDTH];
    for (uint32_t i = 0; i < WIDTH; i++)
        pixels[i] = i;
    assert_ok(clEnqueueWriteImage(queue, image, CL_TRUE, origin, whole, 0, 0, pixels, 0, NULL, NULL));
    cl_float4 colors[WIDTH] = {0};
    load_all(image, 'f', colors);
    for (int i = 0; i < WIDTH; i++) {
        double coded = i / 255.0,
               linear = coded <= 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4);
        assert_true(fabs(colors[i].x - linear) <= 1e-5 * linear);
    }
    assert_true(colors[255].x == 1);
    assert_ok(clReleaseMemObject(image));
}

static int set_up(void **state)
{
    int status = open_device(state);
    cl_program program = build_program(source, "");
    store = make_kernel(program, "store");
    load = make_kernel(program, "load");
    nearest = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    return status | clReleaseProgram(program);
}

static int tear_down(void **state)
{
    assert_ok(clReleaseKernel(store) | clReleaseKernel(load) | clReleaseSampler(nearest));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_lie_where_the_specification_says),
        cmocka_unit_test(integers_saturate),
        cmocka_unit_test(kernels_write_back_what_the_host_filled),
        cmocka_unit_test(srgb_reads_follow_the_curve),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
