/* Vector loads and stores, asynchronous copies, address space queries, and hints and clocks. */
#include "library/claims.h"

static void three_elements_touch_no_fourth(void **state)
{
    (void)state;
    enum { ITEMS = 37, BYTES_USED = 3 * ITEMS * sizeof(int) };
    int *data = allocate_guarded(BYTES_USED);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES_USED, data, NULL);
    cl_kernel kernel = build_kernel(SOURCE(kernel void fill(global int *data) {
                                        int i = get_global_id(0);
                                        vstore3(vload3(i, data) + (int3)(0, 1, 2) + 3 * i, i, data);
                                    }),
                                    "", "fill");
    run_kernel(kernel, RANGE(ITEMS, 0), VALUE(buffer));
    for (int i = 0; i < 3 * ITEMS; i++)
        assert_int_equal(data[i], i);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    free_guarded(data, BYTES_USED);
}

static void halves_are_packed_or_aligned(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        size_t i = get_global_id(0);
        global half *packed = (global half *)words, *aligned = packed + 1024;
        vstore_half3_rtp((float3)(i, 2049, -2049), i, packed);
        vstorea_half3_rtz((double3)(i, 1e9, -2051), i, aligned);
        CLAIM(vload_half(3 * i, packed) == i && all(vload_half3(i, packed) == (float3)(i, 2050, -2048)));
        CLAIM(vload_half(4 * i, aligned) == i && all(vloada_half3(i, aligned) == (float3)(i, 65504, -2050)));
        ushort bits[5] = {0};
        vstore_half2((float2)(1, -2), 1, (half *)bits);
        CLAIM(all(vload4(0, bits + 1) == (ushort4)(0, 0x3c00, 0xc000, 0)));
    });
    check_claims("-cl-std=CL1.2", RANGE(40, 20), "", body);
    check_claims("-cl-std=CL2.0", RANGE(40, 20), "", body);
}

static void copies_gather_and_scatter(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        local uint run[100];
        local uint3 triples[21];
        uint i = get_local_id(0);
        event_t event = async_work_group_copy(run, words + 7, 100, 0);
        event = async_work_group_strided_copy(triples, (global uint3 *)words, 21, 2, event);
        prefetch(words, 100);
        wait_group_events(1, &event);
        CLAIM(run[99 - i] == 106 - i && all(triples[i] == 8 * i + (uint3)(0, 1, 2)));
        event = async_work_group_strided_copy(words + 1000, run, 100, 3, 0);
        wait_group_events(1, &event);
    });
    const cl_uint *words = check_claims("-cl-std=CL1.2", RANGE(21, 21), "", body);
    for (cl_uint i = 0; i < 310; i++)
        assert_int_equal(words[1000 + i], i % 3 == 0 && i < 300 ? 7 + i / 3 : 1000 + i);
}

static void boxes_are_copied_in_order(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        local uint box[24];
        uint i = get_local_id(0);
        event_t event = async_work_group_copy_3D3D(box, 0, words, 5, 4, 4, 3, 2, 10, 100, 4, 12, 0);
        async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_copy_2D2D(words, 500, box, 0, 8, 2, 2, 2, 3, event);
        wait_group_events(1, &event);
        CLAIM(box[i] == 5 + i % 4 + i / 4 % 3 * 10 + i / 12 * 100);
    });
    const cl_uint *words = check_claims("-cl-std=CL3.0", RANGE(24, 24), "", body);
    cl_uint expected[] = {5, 6, 7, 8, 1004, 1005, 15, 16, 17, 18, 1010};
    assert_memory_equal(words + 1000, expected, sizeof expected);
}

static void each_lane_finds_its_own_space(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        local uint shared[2];
        uint own[2] = {0}, space = words[get_global_id(0)] % 4;
        uint *pointer = space == 0   ? (uint *)words
                        : space == 1 ? (uint *)shared
                        : space == 2 ? (uint *)own
                                     : &variable;
        CLAIM((to_private(pointer) != NULL) == (space == 2));
        barrier(CLK_LOCAL_MEM_FENCE);
        CLAIM(to_global(pointer + 1) == (space % 3 == 0 ? pointer + 1 : NULL));
        CLAIM(to_local(pointer) == (space == 1 ? shared : NULL));
        CLAIM(to_private(pointer) == (space == 2 ? own : NULL));
        CLAIM(get_fence(pointer) == (space == 1 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE));
    });
    check_claims("-cl-std=CL2.0", RANGE(74, 37), "global uint variable;", body);
}

static void clocks_advance(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        ulong start = clock_read_device();
        for (int i = 0; i < 1000; i++)
            atomic_inc(words);
        uint2 middle = clock_read_hilo_work_group();
        CLAIM(start < upsample(middle.hi, middle.lo) &&
              upsample(middle.hi, middle.lo) <= clock_read_sub_group());
    });
    check_claims("-cl-std=CL3.0", RANGE(16, 16), "", body);
}

static void hints_hold_only_where_they_are_reached(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        uint x = words[get_global_id(0)], y = 0;
        if (__builtin_expect(x < 3, 0)) {
            __builtin_assume(x < 3);
            y = words[x + 1];
        }
        CLAIM(y == (get_global_id(0) < 3 ? x + 1 : 0) && x / 4 == get_global_id(0) / 4);
    });
    check_claims("-cl-std=CL3.0", RANGE(64, 32), "", body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_elements_touch_no_fourth),
        cmocka_unit_test(halves_are_packed_or_aligned),
        cmocka_unit_test(copies_gather_and_scatter),
        cmocka_unit_test(boxes_are_copied_in_order),
        cmocka_unit_test(each_lane_finds_its_own_space),
        cmocka_unit_test(clocks_advance),
        cmocka_unit_test(hints_hold_only_where_they_are_reached),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
