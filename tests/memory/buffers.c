/* Buffers: their flags, parts, maps and lifetimes. */
#include "support/support.h"
#include "weft/opencl.h"
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

static cl_int creation_status(cl_mem_flags flags, size_t size, void *host)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, flags, size, host, &status);
    assert_true(!buffer == (status != CL_SUCCESS));
    return buffer ? clReleaseMemObject(buffer) : status;
}

static cl_mem make_part(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size, cl_int expected)
{
    cl_int status;
    cl_mem part = clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){origin, size}, &status);
    assert_status(status, expected);
    return part;
}

static uint64_t query(cl_mem memory, cl_mem_info name)
{
    uint64_t value = 0;
    assert_ok(clGetMemObjectInfo(memory, name, sizeof value, &value, NULL));
    return value;
}

static void creation_names_the_broken_rule(void **state)
{
    (void)state;
    char host[8];
    assert_status(creation_status(0, 0, NULL), CL_INVALID_BUFFER_SIZE);
    assert_status(creation_status(0, SIZE_MAX, NULL), CL_INVALID_BUFFER_SIZE);
    assert_status(creation_status(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 8, NULL), CL_INVALID_VALUE);
    assert_status(creation_status(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 8, host), CL_INVALID_VALUE);
    assert_status(creation_status(CL_MEM_SVM_ATOMICS, 8, NULL), CL_INVALID_VALUE);
    assert_status(creation_status(CL_MEM_COPY_HOST_PTR, 8, NULL), CL_INVALID_HOST_PTR);
    assert_status(creation_status(0, 8, host), CL_INVALID_HOST_PTR);
    assert_ok(creation_status(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, 8, host));
}

static void parts_inherit_and_may_only_narrow_access(void **state)
{
    (void)state;
    char host[512];
    const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_USE_HOST_PTR;
    cl_mem parent = clCreateBuffer(context, flags, sizeof host, host, NULL);
    make_part(parent, CL_MEM_READ_WRITE, 0, 8, CL_INVALID_VALUE);
    make_part(parent, CL_MEM_HOST_WRITE_ONLY, 0, 8, CL_INVALID_VALUE);
    make_part(parent, 0, 4, 8, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    make_part(parent, 0, 128, SIZE_MAX, CL_INVALID_VALUE);
    assert_ok(clReleaseMemObject(make_part(parent, CL_MEM_HOST_NO_ACCESS, 0, 8, CL_SUCCESS)));

    cl_mem part = make_part(parent, 0, 128, 256, CL_SUCCESS);
    make_part(part, 0, 0, 8, CL_INVALID_MEM_OBJECT);
    assert_int_equal(query(part, CL_MEM_FLAGS), flags);
    assert_int_equal(query(part, CL_MEM_OFFSET), 128);
    assert_ptr_equal(query(part, CL_MEM_HOST_PTR), host + 128);
    assert_status(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 1, host, 0, NULL, NULL),
                  CL_INVALID_OPERATION);
    assert_status(clEnqueueCopyBuffer(queue, parent, part, 130, 0, 4, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
    assert_ok(clReleaseMemObject(parent) | clReleaseMemObject(part));
}

static void nothing_writes_to_immutable_memory(void **state)
{
    (void)state;
    char host[256] = "fixed";
    assert_status(creation_status(WEFT_MEM_IMMUTABLE_EXT, 8, NULL), CL_INVALID_VALUE);
    cl_mem parent =
        clCreateBuffer(context, WEFT_MEM_IMMUTABLE_EXT | CL_MEM_COPY_HOST_PTR, sizeof host, host, NULL);
    make_part(parent, CL_MEM_READ_WRITE, 0, 8, CL_INVALID_VALUE);
    cl_mem part = make_part(parent, 0, 0, 8, CL_SUCCESS);
    assert_status(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 1, "x", 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_status(clEnqueueFillBuffer(queue, part, "x", 1, 0, 1, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_status(clEnqueueCopyBuffer(queue, parent, part, 8, 0, 1, 0, NULL, NULL), CL_INVALID_OPERATION);
    read_buffer(part, 8, host + 8);
    assert_string_equal(host + 8, "fixed");
    assert_ok(clReleaseMemObject(parent) | clReleaseMemObject(part));
}

static void each_map_is_unmapped_once(void **state)
{
    (void)state;
    char host[64];
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
    const size_t offsets[] = {0, 8, 8, 0, 40};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        assert_ptr_equal(
            clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, offsets[i], 8, 0, NULL, NULL, NULL),
            host + offsets[i]);
    assert_int_equal(query(buffer, CL_MEM_MAP_COUNT), COUNT_OF(offsets));
    assert_status(clEnqueueUnmapMemObject(queue, buffer, host + 1, 0, NULL, NULL), CL_INVALID_VALUE);
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        assert_ok(clEnqueueUnmapMemObject(queue, buffer, host + offsets[i], 0, NULL, NULL));
    assert_status(clEnqueueUnmapMemObject(queue, buffer, host + 8, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_status(clEnqueueUnmapMemObject(queue, buffer, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_int_equal(query(buffer, CL_MEM_MAP_COUNT), 0);
    assert_ok(clReleaseMemObject(buffer));
}

static atomic_int destroyed; /* gains a decimal digit with each callback */

static void note_destruction(cl_mem memory, void *digit)
{
    (void)memory;
    destroyed = destroyed * 10 + *(char *)digit - '0';
}

static void commands_and_parts_keep_a_buffer_alive(void **state)
{
    (void)state;
    cl_mem parent = make_buffer(256, NULL), part = make_part(parent, 0, 128, 8, CL_SUCCESS);
    assert_ok(clSetMemObjectDestructorCallback(parent, note_destruction, "3"));
    assert_ok(clSetMemObjectDestructorCallback(parent, note_destruction, "2"));
    assert_ok(clSetMemObjectDestructorCallback(part, note_destruction, "1"));
    cl_event gate = clCreateUserEvent(context, NULL);
    assert_ok(clEnqueueFillBuffer(queue, part, "x", 1, 0, 8, 1, &gate, NULL));
    assert_int_equal(query(parent, CL_MEM_REFERENCE_COUNT), 1);
    assert_int_equal(query(part, CL_MEM_REFERENCE_COUNT), 1);
    assert_ok(clReleaseMemObject(parent) | clReleaseMemObject(part));
    assert_int_equal(destroyed, 0);

    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    while (destroyed < 100) /* with no further call into the driver */
        sched_yield();
    assert_int_equal(destroyed, 123);
    assert_ok(clReleaseEvent(gate));
}

static void kernels_use_host_memory_of_any_alignment(void **state)
{
    (void)state;
    enum { ITEMS = 64, FLOATS = 16 * ITEMS };
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void twice(global float16 * data) { data[get_global_id(0)] *= 2; }), "", "twice");
    _Alignas(128) char host[FLOATS * sizeof(float) + 64];
    for (size_t skew = 1; skew < 64; skew *= 2) {
        for (int i = 0; i < FLOATS; i++)
            memcpy(host + skew + i * sizeof(float), &(float){i}, sizeof(float));
        cl_mem buffer =
            clCreateBuffer(context, CL_MEM_USE_HOST_PTR, FLOATS * sizeof(float), host + skew, NULL);
        run_kernel(kernel, RANGE(ITEMS, 0), VALUE(buffer));
        for (int i = 0; i < FLOATS; i++)
            assert_memory_equal(host + skew + i * sizeof(float), &(float){2 * i}, sizeof(float));
        assert_ok(clReleaseMemObject(buffer));
    }
    assert_ok(clReleaseKernel(kernel));
}

static void kernels_follow_device_addresses(void **state)
{
    (void)state;
    const cl_mem_properties properties[] = {WEFT_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    cl_mem buffer = clCreateBufferWithProperties(context, properties, 0, 256, NULL, NULL);
    cl_mem part = make_part(buffer, 0, 128, 4, CL_SUCCESS), plain = make_buffer(4, NULL);
    cl_ulong address = query(buffer, WEFT_MEM_DEVICE_ADDRESS_EXT) + 128;
    assert_int_equal(query(part, WEFT_MEM_DEVICE_ADDRESS_EXT), address);
    assert_status(clGetMemObjectInfo(plain, WEFT_MEM_DEVICE_ADDRESS_EXT, 0, NULL, NULL),
                  CL_INVALID_OPERATION);

    cl_kernel kernel =
        build_kernel(SOURCE(kernel void poke(ulong address) { *(global int *)address = 42; }), "", "poke");
    run_kernel(kernel, RANGE(1, 0), VALUE(address));
    int value;
    read_buffer(part, sizeof value, &value);
    assert_int_equal(value, 42);
    assert_ok(clReleaseKernel(kernel) | clReleaseMemObject(part) | clReleaseMemObject(buffer) |
              clReleaseMemObject(plain));
}

enum { TEMPORARY_INTS = 200000, TEMPORARY_BYTES = TEMPORARY_INTS * sizeof(int) };

static void store_seven(void *arguments)
{
    **(int **)arguments = 7;
}

enum first_use { BY_KERNEL, BY_WRITE, BY_FILL, BY_MAP, BY_PART, BY_NATIVE_KERNEL, FIRST_USE_COUNT };

static void write_seven(cl_mem buffer, enum first_use how, cl_kernel kernel)
{
    const int seven = 7;
    cl_mem target = how == BY_PART ? make_part(buffer, 0, 0, sizeof seven, CL_SUCCESS) : buffer;
    if (how == BY_KERNEL || how == BY_PART) {
        run_kernel(kernel, RANGE(1, 0), VALUE(target));
    } else if (how == BY_WRITE) {
        assert_ok(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof seven, &seven, 0, NULL, NULL));
    } else if (how == BY_FILL) {
        assert_ok(clEnqueueFillBuffer(queue, buffer, &seven, sizeof seven, 0, sizeof seven, 0, NULL, NULL));
    } else if (how == BY_MAP) {
        int *data =
            clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, sizeof seven, 0, NULL, NULL, NULL);
        *data = seven;
        assert_ok(clEnqueueUnmapMemObject(queue, buffer, data, 0, NULL, NULL));
    } else {
        assert_ok(clEnqueueNativeKernel(queue, store_seven, &target, sizeof target, 1, &buffer,
                                        &(const void *){&target}, 0, NULL, NULL));
    }
    assert_ok(clFinish(queue) | (how == BY_PART ? clReleaseMemObject(target) : CL_SUCCESS));
}

/* Each is made before any spare is released. It inherits one's pages at its first use, and no later. */
static void temporaries_pass_their_pages_on_and_lose_nothing(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(SOURCE(kernel void seven(global int *p) { *p = 7; }), "", "seven");
    cl_mem temporaries[FIRST_USE_COUNT], spares[2 * FIRST_USE_COUNT];
    for (int i = 0; i < FIRST_USE_COUNT; i++)
        temporaries[i] = clCreateBuffer(context, 0, TEMPORARY_BYTES, NULL, NULL);
    static int contents[TEMPORARY_INTS];
    for (size_t i = 0; i < COUNT_OF(contents); i++)
        contents[i] = -1;
    for (size_t i = 0; i < COUNT_OF(spares); i++)
        spares[i] = make_buffer(sizeof contents, contents);
    for (int i = 0; i < FIRST_USE_COUNT; i++) {
        assert_ok(clReleaseMemObject(spares[2 * i]));
        write_seven(temporaries[i], i, kernel);
        assert_ok(clReleaseMemObject(spares[2 * i + 1]));
        read_buffer(temporaries[i], sizeof contents, contents);
        assert_int_equal(contents[0], 7);
        assert_int_equal(contents[TEMPORARY_INTS / 2], -1);
    }
    for (int i = 0; i < FIRST_USE_COUNT; i++)
        assert_ok(clReleaseMemObject(temporaries[i]));
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creation_names_the_broken_rule),
        cmocka_unit_test(parts_inherit_and_may_only_narrow_access),
        cmocka_unit_test(nothing_writes_to_immutable_memory),
        cmocka_unit_test(each_map_is_unmapped_once),
        cmocka_unit_test(commands_and_parts_keep_a_buffer_alive),
        cmocka_unit_test(kernels_use_host_memory_of_any_alignment),
        cmocka_unit_test(kernels_follow_device_addresses),
        cmocka_unit_test(temporaries_pass_their_pages_on_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
