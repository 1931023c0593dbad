/* Buffers and images whose memory comes from a file descriptor. */
#include "support/events.h"
#include <fcntl.h>
#include <linux/dma-heap.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORDS = 4096, SIZE = WORDS * sizeof(int) }; /* whole pages, so nothing of the file follows */
enum { OPAQUE = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, DMA_BUF = CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR };

static clEnqueueAcquireExternalMemObjectsKHR_fn acquire, release;

static int make_file(void)
{
    int file = memfd_create("frame", MFD_CLOEXEC);
    assert_int_equal(ftruncate(file, SIZE), 0);
    return file;
}

static int *view_of(int file)
{
    int *words = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    assert_true(words != MAP_FAILED);
    return words;
}

static bool is_open(int file)
{
    return fcntl(file, F_GETFD) >= 0;
}

static cl_mem import(const cl_mem_properties *properties, cl_mem_flags flags, size_t size, cl_int expected)
{
    cl_int status;
    cl_mem buffer = clCreateBufferWithProperties(context, properties, flags, size, NULL, &status);
    assert_status(status, expected);
    return buffer;
}

#define PROPERTIES(...) ((cl_mem_properties[]){__VA_ARGS__, 0})

/* Another process writes each frame, and sees what the kernel made of it. */
static void exchange_frames(cl_mem_properties type, int file)
{
    int *words = view_of(file);
    cl_mem frame = import(PROPERTIES(type, file), 0, SIZE, CL_SUCCESS);
    cl_kernel kernel =
        build_kernel("kernel void triple(global int *p) { p[get_global_id(0)] *= 3; }", "", "triple");
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&frame));
    for (int number = 1; number <= 3; number++) {
        pid_t producer = fork();
        for (int i = 0; !producer && i < WORDS; i++)
            words[i] = number * i;
        if (!producer)
            _exit(0);
        assert_int_equal(waitpid(producer, NULL, 0), producer);

        cl_event released;
        cl_command_type command;
        assert_ok(acquire(queue, 1, &frame, 0, NULL, NULL));
        assert_ok(enqueue_range(kernel, RANGE(WORDS, 0)));
        assert_ok(release(queue, 1, &frame, 0, NULL, &released));
        assert_ok(clWaitForEvents(1, &released));
        assert_ok(clGetEventInfo(released, CL_EVENT_COMMAND_TYPE, sizeof command, &command, NULL));
        assert_int_equal(command, CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR);
        release_events(released);
        for (int i = 0; i < WORDS; i++)
            assert_int_equal(words[i], 3 * number * i);
    }
    assert_true(is_open(file));
    assert_ok(clReleaseKernel(kernel) | clReleaseMemObject(frame));
    assert_false(is_open(file));
    munmap(words, SIZE);
}

static void frames_of_shared_memory_need_no_copy(void **state)
{
    (void)state;
    exchange_frames(OPAQUE, make_file());
}

static void frames_of_a_dma_buf_need_no_copy(void **state)
{
    (void)state;
    int heap = open("/dev/dma_heap/system", O_RDONLY | O_CLOEXEC);
    if (heap < 0)
        skip();
    struct dma_heap_allocation_data allocation = {.len = SIZE, .fd_flags = O_RDWR | O_CLOEXEC};
    assert_int_equal(ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &allocation), 0);
    close(heap);
    import(PROPERTIES(DMA_BUF, allocation.fd), 0, 1 << 20, CL_INVALID_BUFFER_SIZE);
    exchange_frames(DMA_BUF, (int)allocation.fd);
}

static void an_image_is_linear_with_the_pitch_that_it_is_given(void **state)
{
    (void)state;
    int file = make_file(), *words = view_of(file);
    for (int i = 0; i < WORDS; i++)
        words[i] = i;
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, 50, 65, .image_row_pitch = 64 * sizeof(int)};
    const cl_mem_properties properties[] = {
        WEFT_MEM_DEVICE_HANDLE_LIST_KHR, (uintptr_t)device, 0, OPAQUE, file, 0};
    cl_int status;
    assert_null(clCreateImageWithProperties(context, properties, 0, &format, &desc, NULL, &status));
    assert_status(status, CL_INVALID_IMAGE_SIZE);
    desc.image_height = 64;
    cl_mem image = clCreateImageWithProperties(context, properties, 0, &format, &desc, NULL, &status);
    assert_ok(status);

    cl_mem_properties kept[COUNT_OF(properties)];
    assert_ok(clGetMemObjectInfo(image, CL_MEM_PROPERTIES, sizeof kept, kept, NULL));
    assert_memory_equal(kept, properties, sizeof kept);
    int pixel = 0;
    cl_kernel kernel = build_kernel(
        "kernel void k(image2d_t image, global int *p) { *p = read_imagei(image, (int2)(49, 63)).x; }", "",
        "k");
    assert_ok(acquire(queue, 1, &image, 0, NULL, NULL));
    run_kernel(kernel, RANGE(1, 0), VALUE(image), BYTES(&pixel, sizeof pixel));
    assert_int_equal(pixel, 63 * 64 + 49);
    assert_ok(release(queue, 1, &image, 0, NULL, NULL) | clReleaseKernel(kernel) | clReleaseMemObject(image));
    munmap(words, SIZE);
}

static void two_imports_of_one_file_are_one_memory(void **state)
{
    (void)state;
    int file = make_file(), *words = view_of(file);
    cl_mem both[] = {import(PROPERTIES(OPAQUE, dup(file)), 0, SIZE, CL_SUCCESS),
                     import(PROPERTIES(OPAQUE, file), 0, SIZE, CL_SUCCESS)};
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b) {
                                        size_t i = get_global_id(0);
                                        a[i] = 1, b[i] = 2, a[i] += 5;
                                    }),
                                    "", "k");
    assert_ok(acquire(queue, 2, both, 0, NULL, NULL));
    run_kernel(kernel, RANGE(WORDS, 0), VALUE(both[0]), VALUE(both[1]));
    assert_ok(release(queue, 2, both, 0, NULL, NULL) | clFinish(queue));
    for (int i = 0; i < WORDS; i++)
        assert_int_equal(words[i], 7);
    assert_ok(clReleaseKernel(kernel) | clReleaseMemObject(both[0]) | clReleaseMemObject(both[1]));
    munmap(words, SIZE);
}

static void a_file_that_is_read_only_gives_immutable_memory(void **state)
{
    (void)state;
    int writable = make_file(), word = 0;
    assert_int_equal(write(writable, &(int){42}, sizeof(int)), sizeof(int));
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", writable);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    import(PROPERTIES(OPAQUE, file), CL_MEM_READ_ONLY, SIZE, CL_INVALID_PROPERTY);
    cl_mem buffer = import(PROPERTIES(OPAQUE, file), WEFT_MEM_IMMUTABLE_EXT, SIZE, CL_SUCCESS);
    assert_ok(acquire(queue, 1, &buffer, 0, NULL, NULL));
    read_buffer(buffer, sizeof word, &word);
    assert_int_equal(word, 42);
    assert_status(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 1, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_ok(release(queue, 1, &buffer, 0, NULL, NULL) | clReleaseMemObject(buffer));
    close(writable);
}

static void a_refused_import_leaves_the_file_to_its_owner(void **state)
{
    (void)state;
    int file = make_file(), ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[1]);
    import(PROPERTIES(OPAQUE, ends[0]), 0, SIZE, CL_INVALID_PROPERTY);
    import(PROPERTIES(OPAQUE, ends[1]), 0, SIZE, CL_INVALID_PROPERTY);
    import(PROPERTIES(OPAQUE, (cl_mem_properties)1 << 32 | file), 0, SIZE, CL_INVALID_PROPERTY);
    import(PROPERTIES(DMA_BUF, file), 0, SIZE, CL_INVALID_PROPERTY);
    import(PROPERTIES(OPAQUE, file, DMA_BUF, file), 0, SIZE, CL_INVALID_PROPERTY);
    import(PROPERTIES(OPAQUE, file), 0, SIZE + 1, CL_INVALID_BUFFER_SIZE);
    import(PROPERTIES(OPAQUE, file), CL_MEM_ALLOC_HOST_PTR, SIZE, CL_INVALID_VALUE);
    import(PROPERTIES(WEFT_MEM_DEVICE_HANDLE_LIST_KHR, (uintptr_t)device, 0), 0, SIZE, CL_INVALID_PROPERTY);
    import(PROPERTIES(OPAQUE, file, WEFT_MEM_DEVICE_HANDLE_LIST_KHR, (uintptr_t)device, (uintptr_t)queue, 0),
           0, SIZE, CL_INVALID_DEVICE);
    cl_int status;
    assert_null(clCreateBufferWithProperties(context, PROPERTIES(OPAQUE, file), 0, 4, &status, &status));
    assert_status(status, CL_INVALID_HOST_PTR);
    assert_int_equal(close(file) | close(ends[0]), 0);
}

static void only_imported_memory_is_handed_over(void **state)
{
    (void)state;
    cl_mem own = make_buffer(SIZE, NULL),
           imported = import(PROPERTIES(OPAQUE, make_file()), 0, SIZE, CL_SUCCESS);
    cl_event failed = make_user_event();
    assert_ok(clSetUserEventStatus(failed, -1));
    const clEnqueueAcquireExternalMemObjectsKHR_fn calls[] = {acquire, release};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_ok(calls[i](queue, 0, NULL, 0, NULL, NULL));
        assert_status(calls[i](queue, 0, &imported, 0, NULL, NULL), CL_INVALID_VALUE);
        assert_status(calls[i](queue, 2, (cl_mem[]){imported, own}, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
        assert_status(calls[i](queue, 1, &imported, 1, &failed, NULL),
                      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
    release_events(failed);
    assert_ok(clReleaseMemObject(own) | clReleaseMemObject(imported));
}

static int set_up(void **state)
{
    open_device(state);
    acquire = extension_function("clEnqueueAcquireExternalMemObjectsKHR");
    release = extension_function("clEnqueueReleaseExternalMemObjectsKHR");
    return 0;
}

int main(void)
{
    setenv("WEFT_SPECIALIZE", "first", 0); /* only tuned code trusts that arguments are apart */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_of_shared_memory_need_no_copy),
        cmocka_unit_test(frames_of_a_dma_buf_need_no_copy),
        cmocka_unit_test(an_image_is_linear_with_the_pitch_that_it_is_given),
        cmocka_unit_test(two_imports_of_one_file_are_one_memory),
        cmocka_unit_test(a_file_that_is_read_only_gives_immutable_memory),
        cmocka_unit_test(a_refused_import_leaves_the_file_to_its_owner),
        cmocka_unit_test(only_imported_memory_is_handed_over),
    };
    return cmocka_run_group_tests(tests, set_up, close_device);
}
