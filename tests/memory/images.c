/* Images on the host: creation, views and transfers. */
#include "support/support.h"

static const cl_image_format bytes = {CL_R, CL_UNSIGNED_INT8};
static const size_t zero[3];

static cl_mem make_image(cl_image_format format, cl_image_desc desc, void *host, cl_int expected)
{
    cl_int status;
    cl_mem image = clCreateImage(context, host ? CL_MEM_COPY_HOST_PTR : 0, &format, &desc, host, &status);
    assert_status(status, expected);
    return image;
}

static void creation_names_the_broken_rule(void **state)
{
    (void)state;
    const cl_image_desc square = {.image_type = CL_MEM_OBJECT_IMAGE2D, 4, 4};
    char host[64] = {0};
    make_image((cl_image_format){CL_BGRA, CL_FLOAT}, square, NULL, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    make_image((cl_image_format){CL_sRGB, CL_UNORM_INT8}, square, NULL, CL_IMAGE_FORMAT_NOT_SUPPORTED);
    make_image(bytes, (cl_image_desc){.image_type = CL_MEM_OBJECT_BUFFER, 4, 4}, NULL,
               CL_INVALID_IMAGE_DESCRIPTOR);
    make_image(bytes, (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, 4}, NULL,
               CL_INVALID_IMAGE_DESCRIPTOR);
    make_image(bytes, (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE3D, 4, 4, 0}, NULL,
               CL_INVALID_IMAGE_SIZE);
    make_image(bytes, (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, 4, (size_t)1 << 32 | 4}, NULL,
               CL_INVALID_IMAGE_SIZE);

    cl_image_desc pitched = square, levelled = square;
    pitched.image_row_pitch = 3;
    make_image(bytes, pitched, host, CL_INVALID_IMAGE_DESCRIPTOR);
    pitched.image_row_pitch = (size_t)1 << 62;
    make_image(bytes, pitched, host, CL_INVALID_IMAGE_SIZE);
    levelled.num_mip_levels = 4;
    make_image(bytes, levelled, NULL, CL_INVALID_IMAGE_DESCRIPTOR);
}

static void views_share_their_parents_memory(void **state)
{
    (void)state;
    uint32_t words[6] = {0};
    cl_mem buffer = make_buffer(sizeof words, words);
    cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, 2, 3, .image_row_pitch = 12, .mem_object = buffer};
    make_image((cl_image_format){CL_RGBA, CL_UNORM_INT8}, desc, NULL, CL_INVALID_IMAGE_SIZE);
    desc.image_height = 2;
    cl_mem linear = desc.mem_object =
        make_image((cl_image_format){CL_RGBA, CL_UNORM_INT8}, desc, NULL, CL_SUCCESS);
    make_image((cl_image_format){CL_sBGRA, CL_UNORM_INT8}, desc, NULL, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    cl_mem curved = make_image((cl_image_format){CL_sRGBA, CL_UNORM_INT8}, desc, NULL, CL_SUCCESS);
    assert_ok(clReleaseMemObject(linear));

    assert_ok(clEnqueueFillImage(queue, curved, (float[]){0.5F, 0, 0, 1}, (size_t[]){1, 0, 0},
                                 (size_t[]){1, 2, 1}, 0, NULL, NULL));
    read_buffer(buffer, sizeof words, words);
    assert_memory_equal(words, ((uint32_t[]){0, 0xff0000bc, 0, 0, 0xff0000bc, 0}), sizeof words);
    assert_ok(clReleaseMemObject(curved) | clReleaseMemObject(buffer));
}

static void layers_of_a_1d_array_have_their_own_pitch(void **state)
{
    (void)state;
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, .image_array_size = 3, .image_slice_pitch = 4};
    cl_mem array = make_image(bytes, desc, "ab..cd..ef..", CL_SUCCESS);
    cl_mem plane =
        make_image(bytes, (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, 3, 2}, "------", CL_SUCCESS);
    const size_t second_layer[3] = {0, 1, 0}, region[3] = {2, 2, 1};
    char read[7] = "______";
    assert_ok(clEnqueueReadImage(queue, array, CL_TRUE, second_layer, region, 0, 3, read, 0, NULL, NULL));
    assert_string_equal(read, "cd_ef_");

    assert_ok(
        clEnqueueCopyImage(queue, array, plane, second_layer, (size_t[]){1, 0, 0}, region, 0, NULL, NULL));
    assert_ok(
        clEnqueueReadImage(queue, plane, CL_TRUE, zero, (size_t[]){3, 2, 1}, 0, 0, read, 0, NULL, NULL));
    assert_string_equal(read, "-cd-ef");
    assert_status(clEnqueueCopyImage(queue, array, array, zero, second_layer, region, 0, NULL, NULL),
                  CL_MEM_COPY_OVERLAP);
    assert_status(clEnqueueCopyImage(queue, array, plane, zero, second_layer, region, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_ok(clReleaseMemObject(array) | clReleaseMemObject(plane));
}

static void kernels_reach_pixels_past_two_gibibytes(void **state)
{
    (void)state;
    const size_t pitch = (size_t)1 << 30;
    uint8_t *sparse = allocate_guarded(3 * pitch);
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, 2, 3, .image_row_pitch = pitch};
    cl_int status;
    cl_mem image = clCreateImage(context, CL_MEM_USE_HOST_PTR, &bytes, &desc, sparse, &status);
    if (status == CL_INVALID_IMAGE_SIZE) /* on a machine with little memory */
        skip();
    cl_kernel kernel = build_kernel(SOURCE(kernel void bump(read_write image2d_t image) {
                                        write_imageui(image, (int2)(1, get_global_id(0)),
                                                      read_imageui(image, (int2)(0, get_global_id(0))) + 1);
                                    }),
                                    "-cl-std=CL3.0", "bump");
    sparse[2 * pitch] = 6;
    run_kernel(kernel, RANGE(3, 0), VALUE(image));
    assert_int_equal(sparse[2 * pitch + 1], 7);
    assert_ok(clReleaseMemObject(image) | clReleaseKernel(kernel));
    free_guarded(sparse, 3 * pitch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creation_names_the_broken_rule),
        cmocka_unit_test(views_share_their_parents_memory),
        cmocka_unit_test(layers_of_a_1d_array_have_their_own_pitch),
        cmocka_unit_test(kernels_reach_pixels_past_two_gibibytes),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
