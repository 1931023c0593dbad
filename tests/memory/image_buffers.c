/* Images of every type in a buffer, and the requirements that they must meet. */
#include "support/support.h"
#include <stdio.h>

enum { WIDTH = 5, HEIGHT = 3, LAYERS = 2, ROW = 7, SLICE = 4 * ROW }; /* the pitches are in pixels */

static const cl_image_format words = {CL_R, CL_UNSIGNED_INT32}, shorts = {CL_R, CL_UNSIGNED_INT16};

static cl_int ask(const cl_image_format *format, const cl_image_desc *desc, cl_uint name, size_t *answer)
{
    clGetImageRequirementsInfoEXT_fn get = extension_function("clGetImageRequirementsInfoEXT");
    *answer = 0;
    return get(context, NULL, 0, format, desc, name, sizeof *answer, answer, NULL);
}

static size_t requirement(const cl_image_format *format, const cl_image_desc *desc, cl_uint name)
{
    size_t answer;
    assert_ok(ask(format, desc, name, &answer));
    return answer;
}

static cl_int try_image(const cl_image_format *format, cl_image_desc desc, cl_mem buffer)
{
    cl_int status;
    desc.mem_object = buffer;
    cl_mem image = clCreateImage(context, 0, format, &desc, NULL, &status);
    assert_ok((image ? clReleaseMemObject(image) : CL_SUCCESS) |
              (buffer ? clReleaseMemObject(buffer) : CL_SUCCESS));
    return status;
}

static void kernels_find_the_pixels_at_the_pitches(void **state)
{
    (void)state;
    static const struct {
        cl_mem_object_type type;
        const char *name, *at;
        size_t rows, slices;
    } kinds[] = {
        {CL_MEM_OBJECT_IMAGE1D, "image1d_t", "at.x", 1, 1},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", "at.xz", 1, LAYERS},
        {CL_MEM_OBJECT_IMAGE2D, "image2d_t", "at.xy", HEIGHT, 1},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", "at", HEIGHT, LAYERS},
        {CL_MEM_OBJECT_IMAGE3D, "image3d_t", "at", HEIGHT, LAYERS},
    };
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        cl_uint data[LAYERS * SLICE];
        for (cl_uint i = 0; i < COUNT_OF(data); i++)
            data[i] = i;
        cl_image_desc desc = {kinds[k].type,
                              WIDTH,
                              HEIGHT,
                              LAYERS,
                              LAYERS,
                              .image_row_pitch = ROW * sizeof *data,
                              .image_slice_pitch = SLICE * sizeof *data};
        size_t size = requirement(&words, &desc, CL_IMAGE_REQUIREMENTS_SIZE_EXT);
        assert_status(try_image(&words, desc, make_buffer(size - 1, NULL)), CL_INVALID_IMAGE_SIZE);
        desc.mem_object = make_buffer(size, data);
        cl_mem image = clCreateImage(context, 0, &words, &desc, NULL, NULL);

        char options[64];
        snprintf(options, sizeof options, "-cl-std=CL3.0 -DIMAGE=%s -DAT=%s", kinds[k].name, kinds[k].at);
        cl_kernel kernel =
            build_kernel(SOURCE(kernel void add(read_write IMAGE image) {
                             int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
                             write_imageui(image, AT, read_imageui(image, AT) + 1000);
                         }),
                         options, "add");
        run_kernel(kernel, ((struct range){.global = {WIDTH, kinds[k].rows, kinds[k].slices}}), VALUE(image));
        read_buffer(desc.mem_object, size, data);
        for (cl_uint i = 0; i < COUNT_OF(data); i++) {
            bool is_pixel = i % ROW < WIDTH && i % SLICE / ROW < kinds[k].rows && i / SLICE < kinds[k].slices;
            assert_int_equal(data[i], i + 1000 * is_pixel);
        }
        assert_ok(clReleaseKernel(kernel) | clReleaseMemObject(image) | clReleaseMemObject(desc.mem_object));
    }
}

/* An image that is accepted at some address is also read right there. */
static void alignments_are_those_that_creation_demands(void **state)
{
    (void)state;
    static const cl_image_format formats[] = {{CL_R, CL_UNSIGNED_INT8},
                                              {CL_RG, CL_UNSIGNED_INT8},
                                              {CL_RGBA, CL_UNSIGNED_INT8},
                                              {CL_RGBA, CL_UNSIGNED_INT16}};
    _Alignas(16) cl_uchar bytes[64];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i;
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(image1d_t image, global uint4 * p) {
                         int x = get_global_id(0);
                         p[x] = read_imageui(image, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, x + 0.5f);
                     }),
                     "", "k");
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        size_t alignment = requirement(&formats[f], NULL, CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT);
        assert_in_range(alignment, 1,
                        requirement(NULL, NULL, CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT));
        for (size_t skew = 0; skew < 4; skew++) {
            cl_int status;
            const cl_image_desc desc = {
                CL_MEM_OBJECT_IMAGE1D, WIDTH,
                .mem_object = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 48, bytes + skew, NULL)};
            cl_mem image = clCreateImage(context, 0, &formats[f], &desc, NULL, &status);
            assert_status(status, skew % alignment ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : CL_SUCCESS);
            assert_ok(clReleaseMemObject(desc.mem_object));
            if (!image)
                continue;
            cl_uint4 pixels[WIDTH] = {0};
            run_kernel(kernel, RANGE(WIDTH, 0), VALUE(image), ARRAY(pixels));
            for (size_t x = 0; x < WIDTH; x++) {
                size_t first = skew + (x << f);
                assert_int_equal(pixels[x].x % 256, first);
                assert_int_equal(pixels[x].y % 256, f ? first + (f == 3 ? 2 : 1) : 0);
            }
            assert_ok(clReleaseMemObject(image));
        }
    }
    assert_ok(clReleaseKernel(kernel));

    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, .image_row_pitch = 5};
    assert_int_equal(requirement(&shorts, NULL, CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT), 2);
    assert_status(try_image(&shorts, desc, make_buffer(64, NULL)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    desc.image_row_pitch = 6;
    assert_ok(try_image(&shorts, desc, make_buffer(64, NULL)));
}

static void the_longest_side_is_the_last_that_fits(void **state)
{
    (void)state;
    cl_ulong largest;
    size_t side, answer;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL));
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_IMAGE3D_MAX_DEPTH, sizeof side, &side, NULL));
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D};
    size_t depth = largest / (side * side * sizeof(cl_uint));
    desc.image_depth = requirement(&words, &desc, CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT);
    assert_int_equal(desc.image_depth, depth < side ? depth : side);
    assert_true(requirement(NULL, NULL, CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT) <= desc.image_depth);
    desc.image_width = desc.image_height = side;
    desc.image_depth++;
    assert_status(try_image(&words, desc, NULL), CL_INVALID_IMAGE_SIZE);

    desc = (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_height = 1, .image_row_pitch = 44,
                           .image_slice_pitch = 1};
    assert_int_equal(requirement(&words, &desc, CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT), 11);
    assert_status(ask(&words, &desc, CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT, &answer),
                  CL_INVALID_IMAGE_DESCRIPTOR);
    assert_status(ask(&words, &desc, CL_IMAGE_REQUIREMENTS_SIZE_EXT, &answer), CL_INVALID_IMAGE_DESCRIPTOR);
    assert_status(ask(&words, NULL, CL_IMAGE_REQUIREMENTS_SIZE_EXT, &answer), CL_INVALID_VALUE);
}

static void open_sides_keep_within_the_pitches(void **state)
{
    (void)state;
    size_t tallest, answer;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT, sizeof tallest, &tallest, NULL));
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, .image_height = SIZE_MAX, .image_row_pitch = 64};
    assert_int_equal(requirement(&words, &desc, CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT), tallest);
    desc = (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 1, .num_mip_levels = 5};
    assert_int_equal(requirement(&words, &desc, CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT), tallest);
    desc = (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, .image_row_pitch = 64, .image_slice_pitch = 640};
    assert_int_equal(requirement(&words, &desc, CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT), 16);
    assert_int_equal(requirement(&words, &desc, CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT), 10);

    static const cl_image_desc invalid[] = {
        {CL_MEM_OBJECT_IMAGE2D, .image_width = 1 << 30},
        {CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_row_pitch = 131},
        {CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_row_pitch = 16},
        {CL_MEM_OBJECT_IMAGE2D, .num_mip_levels = 40},
        {.num_samples = 2},
    };
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_status(ask(&words, &invalid[i], CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT, &answer),
                      CL_INVALID_IMAGE_DESCRIPTOR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_find_the_pixels_at_the_pitches),
        cmocka_unit_test(alignments_are_those_that_creation_demands),
        cmocka_unit_test(the_longest_side_is_the_last_that_fits),
        cmocka_unit_test(open_sides_keep_within_the_pitches),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
