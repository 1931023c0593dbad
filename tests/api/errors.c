/* The specification's error lists, where the CTS does not look. */
#include "support/command_buffers.h"
#include <stdio.h>

static cl_context other;

static const struct image_kind {
    const char *name;
    cl_mem_object_type type;
    cl_channel_order order;
} image_kinds[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D, CL_R},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_R},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_R},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D, CL_R},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_R},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D, CL_R},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, CL_DEPTH},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_DEPTH},
};

static cl_mem make_image(cl_context owner, const struct image_kind *kind)
{
    cl_image_desc desc = {.image_type = kind->type, 2, 2, 2, 2};
    if (kind->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        desc.mem_object = clCreateBuffer(owner, 0, 8, NULL, NULL);
    cl_mem image = clCreateImage(owner, 0, &(cl_image_format){kind->order, CL_FLOAT}, &desc, NULL, NULL);
    assert_non_null(image);
    if (desc.mem_object)
        assert_ok(clReleaseMemObject(desc.mem_object));
    return image;
}

static void an_image_argument_takes_its_own_type_alone(void **state)
{
    (void)state;
    for (const struct image_kind *wanted = image_kinds; wanted < image_kinds + COUNT_OF(image_kinds);
         wanted++) {
        char source[200];
        snprintf(source, sizeof source,
                 "typedef write_only %s image3d_array; kernel void k(%s a, image3d_array b) {}", wanted->name,
                 wanted->name);
        cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0", "k");
        for (const struct image_kind *given = image_kinds; given < image_kinds + COUNT_OF(image_kinds);
             given++) {
            cl_mem image = make_image(context, given);
            bool suits = given->type == wanted->type && (wanted->order == CL_R || given->order == CL_DEPTH);
            for (cl_uint index = 0; index < 2; index++)
                assert_status(clSetKernelArg(kernel, index, sizeof(cl_mem), (void *)&image),
                              suits ? CL_SUCCESS : CL_INVALID_MEM_OBJECT);
            assert_ok(clReleaseMemObject(image));
        }
        assert_ok(clReleaseKernel(kernel));
    }
}

enum { BUFFER, CONSTANT, IMAGE, PIPE, SAMPLER, QUEUE, HANDLE_COUNT };

static void make_handles(cl_context owner, void *handles[HANDLE_COUNT])
{
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    handles[BUFFER] = clCreateBuffer(owner, 0, 8, NULL, NULL);
    handles[CONSTANT] = clCreateBuffer(owner, 0, 8, NULL, NULL);
    handles[IMAGE] = make_image(owner, image_kinds);
    handles[PIPE] = clCreatePipe(owner, 0, 4, 4, NULL, NULL);
    handles[SAMPLER] = clCreateSamplerWithProperties(owner, NULL, NULL);
    handles[QUEUE] = clCreateCommandQueueWithProperties(owner, device, on_device, NULL);
}

static void release_handles(void *handles[HANDLE_COUNT])
{
    for (unsigned i = 0; i < SAMPLER; i++)
        assert_ok(clReleaseMemObject(handles[i]));
    assert_ok(clReleaseSampler(handles[SAMPLER]) | clReleaseCommandQueue(handles[QUEUE]));
}

static void a_handle_of_the_wrong_kind_or_context_is_named(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        "kernel void k(global int *g, constant int *c, image1d_t i, pipe int p, sampler_t s, queue_t q) {}",
        "-cl-std=CL2.0", "k");
    void *own[HANDLE_COUNT], *foreign[HANDLE_COUNT];
    make_handles(context, own);
    make_handles(other, foreign);
    for (cl_uint index = 0; index < HANDLE_COUNT; index++) {
        cl_int invalid = index == QUEUE     ? CL_INVALID_DEVICE_QUEUE
                         : index == SAMPLER ? CL_INVALID_SAMPLER
                                            : CL_INVALID_MEM_OBJECT;
        for (cl_uint given = 0; given < HANDLE_COUNT; given++)
            assert_status(clSetKernelArg(kernel, index, sizeof(void *), (void *)&own[given]),
                          given == index || (given < IMAGE && index < IMAGE) ? CL_SUCCESS : invalid);
        assert_status(clSetKernelArg(kernel, index, sizeof(void *), (void *)&foreign[index]),
                      CL_INVALID_CONTEXT);
        assert_status(clSetKernelArg(kernel, index, sizeof(int), (void *)&own[index]), CL_INVALID_ARG_SIZE);
        assert_status(clSetKernelArg(kernel, index, sizeof(void *), NULL),
                      index < IMAGE ? CL_SUCCESS : invalid);
        assert_status(clSetKernelArg(kernel, index, sizeof(void *), &(uintptr_t){0}),
                      index < IMAGE ? CL_SUCCESS : invalid);
    }
    cl_int (*set_address)(cl_kernel, cl_uint, cl_ulong) =
        extension_function("clSetKernelArgDevicePointerEXT");
    for (cl_uint index = 0; index <= HANDLE_COUNT; index++)
        assert_status(set_address(kernel, index, 0), index == BUFFER ? CL_SUCCESS : CL_INVALID_ARG_INDEX);
    release_handles(own);
    release_handles(foreign);
    assert_ok(clReleaseKernel(kernel));
}

static void programs_of_two_contexts_do_not_mix(void **state)
{
    (void)state;
    const char *source = "kernel void k(void) {}", *names[] = {"a.h", "b.h"};
    cl_program own = make_program(source), header = make_program(""),
               foreign = clCreateProgramWithSource(other, 1, &source, NULL, NULL);
    assert_status(clCompileProgram(own, 0, NULL, "", 2, (cl_program[]){header, foreign}, names, NULL, NULL),
                  CL_INVALID_CONTEXT);
    assert_ok(clCompileProgram(own, 0, NULL, "", 1, &header, names, NULL, NULL));
    assert_ok(clCompileProgram(foreign, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    cl_int status;
    assert_null(clLinkProgram(context, 0, NULL, "", 2, (cl_program[]){own, foreign}, NULL, NULL, &status));
    assert_status(status, CL_INVALID_CONTEXT);
    assert_ok(clReleaseProgram(own) | clReleaseProgram(header) | clReleaseProgram(foreign));
}

static void an_update_keeps_the_uniformity_of_groups(void **state)
{
    (void)state;
    const struct command_buffer_functions khr = find_command_buffer_functions();
    const struct {
        size_t global[2], local[2], new_global[2], new_local[2];
        cl_int status;
    } cases[] = {
        {{8, 6}, {4, 3}, {12, 9}, {4, 3}, CL_SUCCESS},
        {{8, 6}, {4, 3}, {8, 7}, {4, 3}, CL_INVALID_OPERATION},
        {{8, 6}, {4, 3}, {8, 6}, {3, 3}, CL_INVALID_OPERATION},
        {{8, 6}, {4, 3}, {9, 6}, {3, 3}, CL_SUCCESS},
        {{9, 6}, {4, 3}, {8, 6}, {4, 3}, CL_INVALID_OPERATION},
        {{9, 6}, {4, 3}, {8, 7}, {4, 3}, CL_SUCCESS},
        {{8, 6}, {4, 3}, {8, 6}, {0, 3}, CL_INVALID_WORK_GROUP_SIZE},
        {{1024, 1}, {0}, {1021, 1}, {0}, CL_SUCCESS},
    };
    cl_kernel kernel = build_kernel("kernel void k(void) {}", "-cl-std=CL2.0", "k");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool has_local = cases[i].local[0];
        cl_command_buffer_khr commands = khr.create(
            1, &queue, (cl_properties[]){CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0},
            NULL);
        struct weft_mutable_dispatch_config config = {.global_work_size = cases[i].new_global,
                                                      .local_work_size =
                                                          has_local ? cases[i].new_local : NULL};
        assert_ok(khr.ndrange(commands, NULL, NULL, kernel, 2, NULL, cases[i].global,
                              has_local ? cases[i].local : NULL, 0, NULL, NULL, &config.command));
        assert_ok(khr.finalize(commands));
        assert_status(khr.update(commands, 1, &(cl_uint){WEFT_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR},
                                 (const void *[]){&config}),
                      cases[i].status);
        assert_ok(khr.release(commands));
    }
    assert_ok(clReleaseKernel(kernel));
}

static void no_kernel_has_more_sub_groups_than_the_device(void **state)
{
    (void)state;
    size_t sizes[8], bytes, of_kernel;
    cl_uint of_device;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof of_device, &of_device, NULL));
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, &bytes));
    for (size_t i = 0; i < bytes / sizeof *sizes; i++) {
        char options[32];
        snprintf(options, sizeof options, "-DSIZE=%zu", sizes[i]);
        cl_kernel kernel = build_kernel(
            "__attribute__((intel_reqd_sub_group_size(SIZE))) kernel void k(void) {}", options, "k");
        assert_ok(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL,
                                          sizeof of_kernel, &of_kernel, NULL));
        assert_in_range(of_kernel, 1, of_device);
        assert_ok(clReleaseKernel(kernel));
    }
}

static void transfers_and_old_calls_keep_their_rules(void **state)
{
    (void)state;
    cl_mem buffer = make_buffer(4096, NULL);
    const size_t from[3] = {0}, to[3] = {2048}, region[3] = {4, 2, 2};
    assert_ok(clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, region, 8, 32, 8, 32, 0, NULL, NULL));
    assert_ok(clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, region, 0, 0, 4, 8, 0, NULL, NULL));
    assert_status(
        clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, region, 8, 32, 16, 32, 0, NULL, NULL),
        CL_INVALID_VALUE);
    assert_status(
        clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, region, 8, 32, 8, 64, 0, NULL, NULL),
        CL_INVALID_VALUE);
    assert_ok(clReleaseMemObject(buffer));

    cl_int status;
    assert_null(
        clCreateImage3D(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, 2, 2, 1, 0, 0, NULL, &status));
    assert_status(status, CL_INVALID_IMAGE_SIZE);

    const void *pointers[] = {clSVMAlloc(context, 0, 64, 0), &status};
    assert_ok(clEnqueueSVMMigrateMem(queue, 2, pointers, (size_t[]){64, 0}, 0, 0, NULL, NULL));
    assert_status(clEnqueueSVMMigrateMem(queue, 2, pointers, (size_t[]){65, 0}, 0, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueSVMMigrateMem(queue, 2, pointers, (size_t[]){64, 4}, 0, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_ok(clFinish(queue));
    clSVMFree(context, (void *)pointers[0]);
}

static void a_device_type_has_known_bits_or_derives_from_all(void **state)
{
    (void)state;
    const struct {
        cl_device_type type;
        cl_int status;
    } cases[] = {
        {CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, CL_SUCCESS},
        {CL_DEVICE_TYPE_ALL & ~CL_DEVICE_TYPE_GPU, CL_SUCCESS},
        {~(cl_device_type)0, CL_SUCCESS},
        {CL_DEVICE_TYPE_ALL & ~(CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT), CL_DEVICE_NOT_FOUND},
        {CL_DEVICE_TYPE_CPU | 1 << 20, CL_INVALID_DEVICE_TYPE},
        {0, CL_INVALID_DEVICE_TYPE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_status(clGetDeviceIDs(platform, cases[i].type, 0, NULL, &(cl_uint){0}), cases[i].status);
}

static int set_up(void **state)
{
    open_device(state);
    other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    return 0;
}

static int tear_down(void **state)
{
    assert_ok(clReleaseContext(other));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_argument_takes_its_own_type_alone),
        cmocka_unit_test(a_handle_of_the_wrong_kind_or_context_is_named),
        cmocka_unit_test(programs_of_two_contexts_do_not_mix),
        cmocka_unit_test(an_update_keeps_the_uniformity_of_groups),
        cmocka_unit_test(no_kernel_has_more_sub_groups_than_the_device),
        cmocka_unit_test(transfers_and_old_calls_keep_their_rules),
        cmocka_unit_test(a_device_type_has_known_bits_or_derives_from_all),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
