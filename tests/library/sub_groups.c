/* Sub-group functions, against loops over the lanes, in whole and partial sub-groups. */
#include "library/claims.h"

/* Every work-item can work out the value of any lane of its sub-group. */
/* clang-format off */
static const char helpers[] = SOURCE(
    int value_of(uint lane)
    {
        return (int)((get_sub_group_id() * 64 + lane) * 2654435761u) >> 24;
    }
    int sum_of(uint first, uint end, uint step)
    {
        int sum = 0;
        for (uint lane = first; lane < end; lane += step)
            sum += value_of(lane);
        return sum;
    }
    int max_of(uint end)
    {
        int most = INT_MIN;
        for (uint lane = 0; lane < end; lane++)
            most = max(most, value_of(lane));
        return most;
    });
/* clang-format on */

static void check_in_odd_groups(const char *body)
{
    check_claims("-cl-std=CL3.0", RANGE(74, 37), helpers, body);
    check_claims("-cl-std=CL2.0", (struct range){.global = {6, 7}, .local = {3, 7}}, helpers, body);
}

static void lanes_are_runs_of_linear_ids(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        uint most = get_max_sub_group_size(), items = get_local_size(0) * get_local_size(1);
        CLAIM(get_sub_group_id() * most + get_sub_group_local_id() == get_local_linear_id());
        CLAIM(sub_group_reduce_add(1) == get_sub_group_size());
        CLAIM(get_num_sub_groups() == (items + most - 1) / most);
        CLAIM(get_enqueued_num_sub_groups() == get_num_sub_groups());
    });
    check_in_odd_groups(body);
}

static void folds_cover_the_active_lanes(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        uint lane = get_sub_group_local_id(), size = get_sub_group_size();
        int x = value_of(lane);
        CLAIM(sub_group_reduce_add((float)x) == sum_of(0, size, 1));
        CLAIM(sub_group_scan_inclusive_add((short)x) == sum_of(0, lane + 1, 1));
        CLAIM(sub_group_scan_exclusive_max(x) == max_of(lane));
        CLAIM(sub_group_scan_inclusive_max(lane % 2 ? NAN : lane - 5.0f) == (lane & ~1) - 5.0f);
        CLAIM(sub_group_scan_exclusive_min(2.0 - lane) == (lane ? 3.0 - lane : INFINITY));
        CLAIM(signbit(sub_group_scan_inclusive_min(lane == 1 ? -0.0f : 0.0f)) == (lane > 0));
        CLAIM(sub_group_reduce_min((ulong)lane - 1) == (size > 1 ? 0 : ULONG_MAX));
        CLAIM(intel_sub_group_reduce_max((char)x) == max_of(size));
        CLAIM(sub_group_clustered_reduce_add(x, 4) == sum_of(lane & ~3, min((lane | 3) + 1, size), 1));
        if (lane % 3 == 1) {
            CLAIM(sub_group_non_uniform_reduce_add((double)x) == sum_of(1, size, 3));
            CLAIM(sub_group_non_uniform_scan_exclusive_add(x) == sum_of(1, lane, 3));
            CLAIM(sub_group_non_uniform_scan_inclusive_logical_xor(6) == (lane / 3 + 1) % 2);
        }
    });
    check_in_odd_groups(body);
}

static void votes_and_ballots_count_the_active_lanes(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        uint lane = get_sub_group_local_id(), size = get_sub_group_size();
        int x = value_of(lane);
        CLAIM(sub_group_all(lane < size) && sub_group_any(lane == size - 1) && !sub_group_all(lane));
        uint4 odd = sub_group_ballot(lane & 1);
        CLAIM(sub_group_ballot_bit_count(odd) == size / 2 && sub_group_inverse_ballot(odd) == lane % 2);
        CLAIM(sub_group_ballot_exclusive_scan(odd) == lane / 2 &&
              sub_group_ballot_inclusive_scan(odd) == (lane + 1) / 2);
        CLAIM(sub_group_ballot_find_lsb(get_sub_group_ge_mask()) == lane);
        CLAIM(sub_group_ballot_find_msb(get_sub_group_ge_mask()) == get_max_sub_group_size() - 1);
        CLAIM(sub_group_ballot_bit_count((uint4)UINT_MAX) == get_max_sub_group_size());
        CLAIM(all((get_sub_group_le_mask() ^ get_sub_group_lt_mask()) == get_sub_group_eq_mask()));
        if (lane >= 2) {
            CLAIM(sub_group_elect() == (lane == 2) && sub_group_broadcast_first(x) == value_of(2));
            CLAIM(sub_group_non_uniform_all_equal(min(lane, 2u)));
        }
    });
    check_in_odd_groups(body);
}

static void shuffles_reach_other_lanes(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        uint lane = get_sub_group_local_id(), size = get_sub_group_size();
        int x = value_of(lane);
        CLAIM(all(sub_group_broadcast((long3)(x, 1, -x), 3) == (long3)(value_of(3), 1, -value_of(3))));
        CLAIM(sub_group_shuffle((half)x, size - 1 - lane) == value_of(size - 1 - lane));
        CLAIM(sub_group_shuffle_xor((char)x, 3) == value_of(lane ^ 3));
        int below = sub_group_shuffle_up(x, 1), above = sub_group_shuffle_down(x, 2);
        CLAIM((lane < 1 || below == value_of(lane - 1)) && (lane + 2 >= size || above == value_of(lane + 2)));
        CLAIM(sub_group_rotate(x, -1) == value_of((lane + size - 1) % size));
        CLAIM(sub_group_clustered_rotate(x, 3, 4) == value_of(lane / 4 * 4 + (lane + 3) % 4));
        CLAIM(intel_sub_group_shuffle_down((uint2)lane, (uint2)(lane + size), lane).y == 2 * lane);
        CLAIM(intel_sub_group_shuffle_up((short)(lane - size), (short)lane, 3) == (int)lane - 3);
    });
    check_claims("-cl-std=CL3.0", RANGE(128, 64), helpers, body);
}

static void buffer_blocks_are_strided_by_the_size(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        uint lane = get_sub_group_local_id(), size = get_sub_group_size();
        uint start = get_sub_group_id() * size * 4;
        uint4 block = intel_sub_group_block_read4(words + start);
        CLAIM(all(block == start + lane + (uint4)(0, 1, 2, 3) * size));
        CLAIM(intel_sub_group_block_read_ul((global ulong *)words) == upsample(2 * lane + 1, 2 * lane));
        intel_sub_group_block_write_ui4(words + 1024 + start, block);
        global uchar *bytes = (global uchar *)(words + 2048) + 4 * start;
        intel_sub_group_block_write_uc16(bytes,
                                         intel_sub_group_block_read_uc16((global uchar *)(words + start)));
    });
    const cl_uint *words = check_claims("-cl-std=CL1.2", RANGE(64, 64), helpers, body);
    assert_memory_equal(words + 1024, words, 256 * sizeof *words);
    assert_memory_equal(words + 2048, words, 256 * sizeof *words);
}

static void image_blocks_stop_at_the_edges(void **state)
{
    (void)state;
    enum { WIDTH = 6, HEIGHT = 3, LANES = 8, ROWS = 4 };
    cl_uint pixels[HEIGHT][WIDTH], blocks[LANES][ROWS];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i / WIDTH][i % WIDTH] = i;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    cl_mem image = clCreateImage(context, CL_MEM_USE_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT32},
                                 &shape, pixels, NULL);
    cl_kernel kernel = build_kernel(SOURCE(__attribute__((intel_reqd_sub_group_size(8))) kernel void swap(
                                        read_write image2d_t image, global uint4 * blocks) {
                                        blocks[get_global_id(0)] =
                                            intel_sub_group_block_read4(image, (int2)(-4, 0));
                                        sub_group_barrier(CLK_IMAGE_MEM_FENCE);
                                        intel_sub_group_block_write2(image, (int2)(8, 2), (uint2)(99, 100));
                                    }),
                                    "-cl-std=CL3.0", "swap");
    run_kernel(kernel, RANGE(LANES, LANES), VALUE(image), ARRAY(blocks));
    assert_ok(clEnqueueReadImage(queue, image, true, (size_t[3]){0}, (size_t[]){WIDTH, HEIGHT, 1}, 0, 0,
                                 pixels, 0, NULL, NULL));
    static const int columns[LANES] = {0, 0, 1, 2, 3, 4, 5, 5}, rows[ROWS] = {0, 1, 2, 2};
    for (int i = 0; i < LANES * ROWS; i++)
        assert_int_equal(blocks[i / ROWS][i % ROWS], rows[i % ROWS] * WIDTH + columns[i / ROWS]);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(pixels[i / WIDTH][i % WIDTH], i >= 2 * WIDTH + 2 ? 99 : i);
    clReleaseKernel(kernel);
    clReleaseMemObject(image);
}

static void a_kernel_gets_the_size_it_requires(void **state)
{
    (void)state;
    for (int size = 4; size <= 64; size *= 2) {
        char attribute[96];
        snprintf(attribute, sizeof attribute,
                 "enum { SIZE = %d }; __attribute__((intel_reqd_sub_group_size(SIZE)))", size);
        check_claims("-cl-std=CL3.0", RANGE(64, 64), attribute,
                     "{ CLAIM(get_max_sub_group_size() == SIZE && sub_group_reduce_add(1) == SIZE); }");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_are_runs_of_linear_ids),
        cmocka_unit_test(folds_cover_the_active_lanes),
        cmocka_unit_test(votes_and_ballots_count_the_active_lanes),
        cmocka_unit_test(shuffles_reach_other_lanes),
        cmocka_unit_test(buffer_blocks_are_strided_by_the_size),
        cmocka_unit_test(image_blocks_stop_at_the_edges),
        cmocka_unit_test(a_kernel_gets_the_size_it_requires),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
