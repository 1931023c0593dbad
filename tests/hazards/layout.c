/* Large private arrays, structs by value, and arguments that share memory. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* One group of the largest size that the kernel reports, which lies along `dimension`. Returns that size. */
static size_t check_private_array(uint32_t length, const char *between, unsigned dimension)
{
    static const char source[] = SOURCE(kernel void test(global uint * results) {
        uint id = get_global_id(0) + get_global_id(1), array[LENGTH], sum = 0;
        for (uint i = id % 61; i < LENGTH; i += LENGTH / 16)
            array[i] = id ^ i;
        BETWEEN;
        for (uint i = results[id] % 61; i < LENGTH; i += LENGTH / 16)
            sum += array[i];
        results[id] = sum;
    });
    char options[96];
    size_t items;
    snprintf(options, sizeof options, "-DLENGTH=%u -DBETWEEN=%s", length, between);
    cl_kernel kernel = build_kernel(source, options, "test");
    assert_ok(
        clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL));
    uint32_t *results = malloc(items * sizeof *results);
    for (uint32_t id = 0; id < items; id++)
        results[id] = id;
    struct range range = {.global = {1, 1}, .local = {1, 1}};
    range.global[dimension] = range.local[dimension] = items;
    run_kernel(kernel, range, BYTES(results, items * sizeof *results));
    for (uint32_t id = 0; id < items; id++) {
        uint32_t sum = 0;
        for (uint32_t i = id % 61; i < length; i += length / 16)
            sum += id ^ i;
        assert_int_equal(results[id], sum);
    }
    free(results);
    assert_ok(clReleaseKernel(kernel));
    return items;
}

/* The group's arrays may take 1 GiB, however it lies and whatever makes its work-items wait. */
static void large_private_arrays_run_at_the_reported_group_size(void **state)
{
    (void)state;
    check_private_array(1 << 12, "barrier(CLK_LOCAL_MEM_FENCE)", 0);
    check_private_array(1 << 18, "barrier(CLK_LOCAL_MEM_FENCE)", 0);
    check_private_array(60000, "barrier(CLK_LOCAL_MEM_FENCE)", 1);
    assert_int_equal(check_private_array(1 << 20, "", 0), 4096);
    assert_in_range(check_private_array(1 << 20, "while(atomic_or(results+id,0)!=id)", 0), 1, 256);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    assert_in_range(usage.ru_maxrss, 1, 3 << 20);
}

/* Memory is consecutive along the second dimension, so lanes lie there, and 13 rows are padded to whole
 * vectors. */
static void private_arrays_have_room_when_lanes_run_down_a_group(void **state)
{
    (void)state;
    enum { WIDTH = 64, HEIGHT = 13, LENGTH = 1024 };
    static const char source[] = SOURCE(kernel void test(global uint * data) {
        uint at = get_local_id(0) * 13 + get_local_id(1), array[1024], sum = 0;
        for (uint i = 0; i < 1024; i++)
            array[i] = data[at + i] + data[at + i + 1] * data[at + i + 2];
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (uint i = 0; i < 1024; i++)
            sum += array[i] ^ i;
        data[at] = sum;
    });
    uint32_t data[WIDTH * HEIGHT + LENGTH + 2], expected[WIDTH * HEIGHT] = {0};
    for (uint32_t i = 0; i < COUNT_OF(data); i++)
        data[i] = i;
    for (uint32_t at = 0; at < COUNT_OF(expected); at++)
        for (uint32_t i = 0; i < LENGTH; i++)
            expected[at] += (data[at + i] + data[at + i + 1] * data[at + i + 2]) ^ i;
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, ((struct range){.global = {WIDTH, HEIGHT}, .local = {WIDTH, HEIGHT}}), ARRAY(data));
    assert_memory_equal(data, expected, sizeof expected);
    assert_ok(clReleaseKernel(kernel));
}

static void structs_by_value_have_opencl_layout(void **state)
{
    (void)state;
    static const char source[] = SOURCE(
        typedef struct {
            char tag;
            double weight;
            char flag;
            float3 place;
            short list[3];
        } record;
        kernel void test(char before, record given, char after, global record *copies) {
            size_t id = get_global_id(0);
            given.list[id % 3] += id + before * after;
            given.place.z += id;
            copies[id] = given;
        });
    struct record {
        cl_char tag;
        cl_double weight;
        cl_char flag;
        cl_float3 place;
        cl_short list[3];
    } given = {-3, 0.1, 7, {.s = {1, 2, 3}}, {10, 20, 30}}, copies[21] = {0};
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(COUNT_OF(copies), 0), VALUE((cl_char){5}), VALUE(given), VALUE((cl_char){-2}),
               ARRAY(copies));
    for (int id = 0; id < (int)COUNT_OF(copies); id++) {
        struct record expected = given, *copy = &copies[id];
        expected.list[id % 3] += id - 10;
        expected.place.s[2] += id;
        assert_true(copy->tag == -3 && copy->weight == 0.1 && copy->flag == 7);
        assert_memory_equal(copy->place.s, expected.place.s, 3 * sizeof(float));
        assert_memory_equal(copy->list, expected.list, sizeof expected.list);
    }
    assert_ok(clReleaseKernel(kernel));
}

enum { ROW = 256, ROWS = 4 };

static void check_overlap(cl_kernel kernel, size_t rows_apart)
{
    int values[ROWS * ROW], expected[ROWS * ROW], *second = expected + rows_apart * ROW;
    for (int i = 0; i < ROWS * ROW; i++)
        values[i] = expected[i] = i;
    cl_int status;
    cl_buffer_region region = {rows_apart * ROW * sizeof(int), ROW * sizeof(int)};
    cl_mem whole = make_buffer(sizeof values, values);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    assert_ok(status);
    run_kernel(kernel, RANGE(ROW, 32), VALUE(whole), VALUE(*(rows_apart ? &part : &whole)));
    for (int i = 0; i < ROW; i++) {
        for (int round = 0; round < 3; round++) {
            second[i] += expected[i] + expected[ROW + i];
            expected[i] ^= second[i] + round;
        }
    }
    read_buffer(whole, sizeof values, values);
    assert_memory_equal(values, expected, sizeof values);
    assert_ok(clReleaseMemObject(part));
    assert_ok(clReleaseMemObject(whole));
}

static void arguments_may_share_memory(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global int *first, global int *second) {
        int i = get_global_id(0);
        for (int round = 0; round < 3; round++) {
            second[i] += first[i] + first[get_global_size(0) + i];
            first[i] ^= second[i] + round;
        }
    });
    cl_kernel kernel = build_kernel(source, "", "test");
    for (size_t rows_apart = ROWS; rows_apart--;)
        check_overlap(kernel, rows_apart);
    assert_ok(clReleaseKernel(kernel));
}

/* The fields move as one row, which must count as touching each of them. */
static void fields_of_a_struct_add_up_in_a_loop(void **state)
{
    (void)state;
    static const char source[] = SOURCE(
        typedef struct { double first, second, third, fourth; } sums;
        kernel void test(global sums * all, int count) {
            for (int i = get_local_id(0); i < count; i += get_local_size(0))
                for (int step = 1; step <= 100; step++) {
                    global sums *own = &all[get_group_id(0) * count + i];
                    own->first += step;
                    own->second += i;
                    own->third -= step;
                    own->fourth += 1;
                }
        });
    enum { COUNT = 100 };
    double sums[COUNT][4] = {0};
    int count = COUNT;
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(64, 64), ARRAY(sums), VALUE(count));
    for (int i = 0; i < COUNT; i++)
        assert_memory_equal(sums[i], ((double[]){5050, i * 100, -5050, 100}), sizeof sums[i]);
    assert_ok(clReleaseKernel(kernel));
}

/* The idle lanes' places lie before, between and after the arrays. */
static void guarded_stores_to_local_arrays_leave_their_neighbours_alone(void **state)
{
    (void)state;
    static const char source[] =
        SOURCE(kernel void test(global uchar * out, global uint * misalignment, int shift) {
            local uchar first[5] __attribute__((aligned(4096))), second[7], third[3];
            int i = (int)get_local_id(0) - shift;
            if (i >= 0 && i < 7)
                second[i] = 20 + i;
            if (i >= 0 && i < 5)
                first[i] = 10 + i;
            if (i >= 0 && i < 3)
                third[i] = 30 + i;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (i >= 0 && i < 15)
                out[i] = i < 5 ? first[i] : i < 12 ? second[i - 5] : third[i - 12];
            volatile size_t address = (size_t)first;
            *misalignment = address % 4096;
        });
    static const uint8_t expected[] = {10, 11, 12, 13, 14, 20, 21, 22, 23, 24, 25, 26, 30, 31, 32};
    cl_kernel kernel = build_kernel(source, "", "test");
    for (int shift = 0; shift < 48; shift += 5) {
        uint8_t out[sizeof expected] = {0};
        uint32_t misalignment[] = {1};
        run_kernel(kernel, RANGE(64, 64), ARRAY(out), ARRAY(misalignment), VALUE(shift));
        assert_memory_equal(out, expected, sizeof expected);
        assert_int_equal(*misalignment, 0);
    }
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_private_arrays_run_at_the_reported_group_size),
        cmocka_unit_test(private_arrays_have_room_when_lanes_run_down_a_group),
        cmocka_unit_test(structs_by_value_have_opencl_layout),
        cmocka_unit_test(arguments_may_share_memory),
        cmocka_unit_test(fields_of_a_struct_add_up_in_a_loop),
        cmocka_unit_test(guarded_stores_to_local_arrays_leave_their_neighbours_alone),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
