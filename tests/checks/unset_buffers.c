/* What sets the bytes of a buffer or an allocation, and what carries their state. */
#include "support/planted.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 64, SIZE = COUNT * sizeof(cl_int), HALF = SIZE / 2 };

static const cl_int zeros[COUNT];

static cl_mem make_unset(void)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
}

/* A place is reported only once, so each of these kernels has a line of its own. */
static cl_kernel build_reader(const char *value)
{
    static unsigned line;
    char source[256];
    snprintf(source, sizeof source,
             "#line %u\nkernel void k(global int *out, global const int *in)"
             "{ local int tile[64]; int x, i = get_global_id(0); out[i] = %s; }",
             ++line, value);
    return build_kernel(source, "", "k");
}

/* What is printed for the ints from `first` to `end`. From malloc. */
static char *run_reader(cl_kernel kernel, size_t first, size_t end)
{
    cl_mem out = make_unset();
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    begin_capture();
    cl_int status = enqueue_range(kernel, (struct range){.global = {end - first}, .offset = {first}});
    clFinish(queue);
    char *output = end_capture();
    assert_ok(status);
    clReleaseMemObject(out);
    return output;
}

/* The ints before `end` are set, and the one there is not. Releases the kernel. */
static void assert_reads_until(cl_kernel kernel, size_t end)
{
    char *output = end ? run_reader(kernel, 0, end) : strdup("");
    assert_string_equal(output, "");
    free(output);
    if (end < COUNT) {
        output = run_reader(kernel, end, end + 1);
        assert_contains(output, "error: uninitialized: an unset value from ");
        assert_contains(output, "'in' (argument 1) is stored to global memory");
        free(output);
    }
    clReleaseKernel(kernel);
}

static void assert_set_until(cl_mem buffer, size_t end)
{
    cl_kernel kernel = build_reader("in[i]");
    assert_ok(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer));
    assert_reads_until(kernel, end);
}

static void assert_pointer_set_until(const void *pointer, size_t end)
{
    cl_kernel kernel = build_reader("in[i]");
    assert_ok(clSetKernelArgSVMPointer(kernel, 1, pointer));
    assert_reads_until(kernel, end);
}

static void host_memory_is_set(void **state)
{
    (void)state;
    cl_int host[COUNT] = {0};
    const cl_mem_flags flags[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bool is_set = flags[i] != CL_MEM_ALLOC_HOST_PTR;
        cl_mem buffer = clCreateBuffer(context, flags[i], SIZE, is_set ? host : NULL, NULL);
        assert_set_until(buffer, is_set ? COUNT : 0);
        clReleaseMemObject(buffer);
    }
}

static void transfers_set_their_bytes(void **state)
{
    (void)state;
    cl_mem buffer = make_unset();
    assert_ok(clEnqueueWriteBuffer(queue, buffer, false, 0, 16, zeros, 0, NULL, NULL));
    assert_ok(clEnqueueFillBuffer(queue, buffer, zeros, 4, 16, 16, 0, NULL, NULL));
    assert_set_until(buffer, 8);
    const size_t origin[3] = {32}, none[3] = {0}, region[3] = {8, 2, 1};
    assert_ok(clEnqueueWriteBufferRect(queue, buffer, false, origin, none, region, 64, 0, 0, 0, zeros, 0,
                                       NULL, NULL));
    assert_set_until(buffer, 10);
    assert_ok(clEnqueueWriteBuffer(queue, buffer, false, 40, 56, zeros, 0, NULL, NULL));
    assert_set_until(buffer, 26);
    clReleaseMemObject(buffer);
}

static void copies_carry_the_state(void **state)
{
    (void)state;
    cl_mem half = make_unset(), whole = make_buffer(SIZE, NULL), unset = make_unset();
    assert_ok(clEnqueueCopyBuffer(queue, whole, half, 0, 0, HALF, 0, NULL, NULL));
    assert_ok(clEnqueueCopyBuffer(queue, half, unset, 8, 0, SIZE - 8, 0, NULL, NULL));
    assert_set_until(unset, COUNT / 2 - 2);
    assert_ok(clEnqueueCopyBuffer(queue, half, whole, HALF - 4, HALF, 8, 0, NULL, NULL));
    assert_set_until(whole, COUNT / 2 + 1);
    clReleaseMemObject(half);
    clReleaseMemObject(whole);
    clReleaseMemObject(unset);
}

static void map(cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size)
{
    void *pointer = clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, 0, NULL, NULL, NULL);
    assert_ok(clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, NULL));
}

static void maps_for_writing_set(void **state)
{
    (void)state;
    cl_mem buffer = make_unset();
    map(buffer, true, CL_MAP_WRITE, 0, 16);
    map(buffer, false, CL_MAP_WRITE_INVALIDATE_REGION, 16, 16);
    map(buffer, true, CL_MAP_READ, 0, SIZE);
    map(buffer, false, CL_MAP_READ, 0, SIZE);
    assert_set_until(buffer, 8);
    clReleaseMemObject(buffer);
}

static void write_natively(void *arguments)
{
    memset(*(void **)arguments, 0, HALF);
}

static cl_mem make_part(cl_mem buffer, size_t offset)
{
    return clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){offset, HALF},
                             NULL);
}

static void sub_buffers_share_the_state(void **state)
{
    (void)state;
    cl_mem buffer = make_unset(), low = make_part(buffer, 0), high = make_part(buffer, HALF);
    const void *place = &low;
    assert_ok(
        clEnqueueNativeKernel(queue, write_natively, &low, sizeof(cl_mem), 1, &low, &place, 0, NULL, NULL));
    cl_kernel writer = build_kernel("kernel void w(global int *out) { out[get_global_id(0)] = 1; }", "", "w");
    run_kernel(writer, RANGE(3, 0), VALUE(high));
    assert_set_until(high, 3);
    assert_set_until(buffer, COUNT / 2 + 3);
    clReleaseKernel(writer);
    clReleaseMemObject(low);
    clReleaseMemObject(high);
    clReleaseMemObject(buffer);
}

static void images_count_as_set(void **state)
{
    (void)state;
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_mem buffer = make_unset(), other = make_unset();
    const cl_image_desc description = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = COUNT, .buffer = buffer};
    cl_mem image = clCreateImage(context, 0, &format, &description, NULL, NULL);
    /* The image has no place for the channels that are unset. */
    cl_kernel writer = build_kernel("kernel void w(write_only image1d_buffer_t image) { int4 c; c.x = 1; "
                                    "write_imagei(image, get_global_id(0), c); }",
                                    "", "w");
    begin_capture();
    run_kernel(writer, RANGE(COUNT, 0), VALUE(image));
    char *output = end_capture();
    assert_string_equal(output, "");
    assert_set_until(buffer, COUNT);
    assert_ok(clEnqueueCopyImageToBuffer(queue, image, other, (size_t[3]){0}, (size_t[3]){5, 1, 1}, 0, 0,
                                         NULL, NULL));
    assert_set_until(other, 5);
    free(output);
    clReleaseKernel(writer);
    clReleaseMemObject(image);
    clReleaseMemObject(buffer);
    clReleaseMemObject(other);
}

static void coarse_svm_is_followed(void **state)
{
    (void)state;
    char *coarse = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    char *fine = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0);
    assert_pointer_set_until(fine, COUNT);
    assert_ok(clEnqueueSVMMemFill(queue, coarse, zeros, 4, 16, 0, NULL, NULL));
    assert_ok(clEnqueueSVMMemcpy(queue, false, coarse + 16, fine, 16, 0, NULL, NULL));
    assert_ok(clEnqueueSVMMap(queue, true, CL_MAP_WRITE, coarse + 32, 16, 0, NULL, NULL));
    assert_ok(clEnqueueSVMUnmap(queue, coarse + 32, 0, NULL, NULL));
    assert_pointer_set_until(coarse, 12);
    assert_pointer_set_until(coarse + 16, 8);
    clSVMFree(context, coarse);
    clSVMFree(context, fine);
}

static void children_share_the_state(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void parent(global int *out) {
        clk_event_t done;
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4), 0, NULL, &done, ^{
          out[4 + get_global_id(0)] = 1;
        });
        capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, out);
        release_event(done);
    });
    cl_command_queue on_device =
        make_queue(CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                   CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "parent");
    cl_mem buffer = make_unset();
    begin_capture();
    run_kernel(kernel, RANGE(1, 1), VALUE(buffer));
    char *output = end_capture();
    assert_string_equal(output, "");
    assert_set_until(buffer, 8);
    free(output);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(on_device);
}

static void assert_reader_prints(const char *value, const char *sentence)
{
    cl_kernel kernel = build_reader(value);
    assert_ok(clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL));
    char *output = run_reader(kernel, 7, 8);
    if (sentence) {
        assert_contains(output, sentence);
        assert_contains(output, "work-item (7)");
    } else {
        assert_string_equal(output, "");
    }
    free(output);
    clReleaseKernel(kernel);
}

static void names_the_variable(void **state)
{
    (void)state;
    assert_reader_prints("2 * x + i", "from private variable 'x' is stored");
    assert_reader_prints("i == 7 ? tile[i] : x", "from local variable 'tile' is stored");
}

static void a_context_may_ask_for_zeros(void **state)
{
    (void)state;
    const cl_context_properties properties[] = {
        CL_CONTEXT_MEMORY_INITIALIZE_KHR,
        WEFT_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR | WEFT_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR, 0};
    cl_context usual_context = context;
    cl_command_queue usual_queue = queue;
    context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
    queue = make_queue(0);
    assert_reader_prints("x + tile[i]", NULL);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    context = usual_context;
    queue = usual_queue;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_memory_is_set),          cmocka_unit_test(transfers_set_their_bytes),
        cmocka_unit_test(copies_carry_the_state),      cmocka_unit_test(maps_for_writing_set),
        cmocka_unit_test(sub_buffers_share_the_state), cmocka_unit_test(images_count_as_set),
        cmocka_unit_test(coarse_svm_is_followed),      cmocka_unit_test(children_share_the_state),
        cmocka_unit_test(names_the_variable),          cmocka_unit_test(a_context_may_ask_for_zeros),
    };
    setenv("WEFT_CHECK", "uninitialized", false);
    return cmocka_run_group_tests(tests, open_checking_device, close_device);
}
