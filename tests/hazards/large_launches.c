/* Tuned variants treat large launches in their own ways, which random kernels are too small to meet. */
#include "support/support.h"
#include <stdlib.h>

enum { STREAMED = 48 << 20, UPDATES = 1 << 18, BINS = 50000 };

static const char source[] = SOURCE(
    kernel void number(global uint *out, int shift) { out[get_global_id(0) + shift] = get_global_id(0); }

    kernel void tally(global uint *sums, global long *least, uint bins) {
        uint id = get_global_id(0), bin = id * 2654435761u % bins;
        atomic_add(&sums[bin], id);
        atom_min(&least[bin / 7], -(long)id);
    });

/* A shift of one leaves no store aligned. */
static void streamed_output_is_whole(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(source, "", "number");
    cl_mem buffer = make_buffer((STREAMED + 1) * sizeof(cl_uint), NULL);
    cl_uint *out = malloc((STREAMED + 1) * sizeof *out);
    for (cl_int shift = 0; shift < 2; shift++) {
        run_kernel(kernel, RANGE(STREAMED, 256), VALUE(buffer), VALUE(shift));
        read_buffer(buffer, (STREAMED + 1) * sizeof *out, out);
        size_t wrong = 0;
        for (cl_uint i = 0; i < STREAMED; i++)
            wrong += out[i + shift] != i;
        assert_int_equal(wrong, 0);
    }
    free(out);
    assert_ok(clReleaseMemObject(buffer));
    assert_ok(clReleaseKernel(kernel));
}

/* There are more bins than a thread's cache of updates has entries. */
static void collected_updates_all_land(void **state)
{
    (void)state;
    static cl_uint sums[BINS], expected_sums[BINS];
    static cl_long least[BINS], expected_least[BINS];
    for (cl_uint id = 0; id < UPDATES; id++) {
        cl_uint bin = id * 2654435761U % BINS;
        expected_sums[bin] += id;
        expected_least[bin / 7] = -(cl_long)id;
    }
    cl_kernel kernel = build_kernel(source, "", "tally");
    run_kernel(kernel, RANGE(UPDATES, 64), ARRAY(sums), ARRAY(least), VALUE((cl_uint){BINS}));
    assert_memory_equal(sums, expected_sums, sizeof sums);
    assert_memory_equal(least, expected_least, sizeof least);
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    setenv("WEFT_SPECIALIZE", "first", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streamed_output_is_whole),
        cmocka_unit_test(collected_updates_all_land),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
