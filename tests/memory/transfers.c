/* Copies and fills of buffers, against the same done byte by byte. */
#include "support/support.h"
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 1;

static size_t below(size_t limit)
{
    return next_random(&seed) % limit;
}

static unsigned char *random_bytes(size_t size)
{
    unsigned char *bytes = malloc(size + sizeof(uint64_t));
    for (size_t i = 0; i < size; i += sizeof(uint64_t))
        memcpy(bytes + i, &(uint64_t){next_random(&seed)}, sizeof(uint64_t));
    return bytes;
}

static void assert_holds(cl_mem buffer, const unsigned char *expected, size_t size)
{
    cl_int status;
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, &status);
    assert_ok(status);
    assert_true(memcmp(mapped, expected, size) == 0);
    assert_ok(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
}

static void fill_both(cl_mem buffer, unsigned char *model, size_t pattern_size, size_t offset, size_t size)
{
    unsigned char *pattern = random_bytes(pattern_size);
    assert_ok(clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, 0, NULL, NULL));
    for (size_t i = 0; i < size; i += pattern_size)
        memcpy(model + offset + i, pattern, pattern_size);
    free(pattern);
}

static void fills_keep_their_phase_at_any_alignment(void **state)
{
    (void)state;
    for (int round = 0; round < 200; round++) {
        size_t size = round % 10 ? 2048 : 300032, skew = below(64), unit = (size_t)1 << below(8);
        unsigned char *host = random_bytes(size + skew), *model = malloc(size);
        memcpy(model, host + skew, size);
        cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, host + skew, NULL);
        size_t first = below(size / unit);
        fill_both(buffer, model, unit, first * unit, below(size / unit - first + 1) * unit);
        assert_holds(buffer, model, size);
        assert_ok(clFinish(queue));
        assert_ok(clReleaseMemObject(buffer));
        free(host);
        free(model);
    }
}

static void transfers_larger_than_the_cache_are_exact(void **state)
{
    (void)state;
    const size_t size = (size_t)48 << 20;
    unsigned char *model = random_bytes(size), *read = calloc(1, size);
    cl_mem first = make_buffer(size, model), second = make_buffer(size, NULL);
    fill_both(first, model, 32, 96, size - 4096);
    assert_ok(
        clEnqueueWriteBuffer(queue, first, CL_TRUE, size - 999, 999, model + size - 999, 0, NULL, NULL));
    assert_ok(clEnqueueCopyBuffer(queue, first, second, 3, 17, size - 20, 0, NULL, NULL));
    assert_ok(clEnqueueReadBuffer(queue, second, CL_TRUE, 16, size - 18, read + 1, 0, NULL, NULL));
    assert_true(memcmp(read + 2, model + 3, size - 20) == 0);
    assert_int_equal(read[1] | read[size - 18] | read[size - 17], 0);

    assert_ok(clEnqueueFillBuffer(queue, first, "", 1, 7, size - 12, 0, NULL, NULL));
    memset(model + 7, 0, size - 12);
    assert_holds(first, model, size);
    assert_ok(clReleaseMemObject(first) | clReleaseMemObject(second));
    free(model);
    free(read);
}

struct layout {
    size_t origin[3], row_pitch, slice_pitch;
};

static struct layout random_layout(const size_t region[3])
{
    size_t row_pitch = region[0] + below(2) * below(9);
    return (struct layout){
        {below(9), below(3), below(2)}, row_pitch, row_pitch * (region[1] + below(2) * below(4))};
}

/* The offset of a rectangle's byte, which are counted row by row. */
static size_t offset_of(const struct layout *layout, const size_t region[3], size_t byte)
{
    return layout->origin[0] + byte % region[0] +
           (layout->origin[1] + byte / region[0] % region[1]) * layout->row_pitch +
           (layout->origin[2] + byte / region[0] / region[1]) * layout->slice_pitch;
}

static void rectangles_move_exactly_their_bytes(void **state)
{
    (void)state;
    enum { SIZE = 1 << 19 };
    unsigned char *host = random_bytes(SIZE), *model = random_bytes(SIZE);
    cl_mem buffer = make_buffer(SIZE, model);
    for (int round = 0; round < 100; round++) {
        const size_t region[3] = {1 + below(round % 4 ? 9 : 3000), 1 + below(20), 1 + below(4)};
        const struct layout from = random_layout(region), to = random_layout(region);
        assert_ok(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, to.origin, from.origin, region,
                                           to.row_pitch, to.slice_pitch, from.row_pitch, from.slice_pitch,
                                           host, 0, NULL, NULL));
        for (size_t i = 0; i < region[0] * region[1] * region[2]; i++)
            model[offset_of(&to, region, i)] = host[offset_of(&from, region, i)];
        assert_holds(buffer, model, SIZE);
    }
    assert_ok(clReleaseMemObject(buffer));
    free(host);
    free(model);
}

static void a_copy_is_refused_just_when_bytes_overlap(void **state)
{
    (void)state;
    enum { SIZE = 1024 };
    cl_mem buffer = make_buffer(SIZE, NULL);
    for (int round = 0; round < 500; round++) {
        const size_t region[3] = {1 + below(4), 1 + below(3), 1 + below(3)},
                     count = region[0] * region[1] * region[2];
        const struct layout from = random_layout(region);
        struct layout to = from;
        to.origin[0] = below(30);
        bool is_read[SIZE] = {0}, overlaps = false;
        for (size_t i = 0; i < count; i++)
            is_read[offset_of(&from, region, i)] = true;
        for (size_t i = 0; i < count; i++)
            overlaps |= is_read[offset_of(&to, region, i)];
        assert_status(clEnqueueCopyBufferRect(queue, buffer, buffer, from.origin, to.origin, region,
                                              from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch,
                                              0, NULL, NULL),
                      overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    }
    assert_ok(clReleaseMemObject(buffer));
}

static void sizes_that_wrap_are_out_of_bounds(void **state)
{
    (void)state;
    char host[64];
    cl_mem buffer = make_buffer(sizeof host, NULL);
    const size_t zero[3] = {0}, far[3] = {0, (size_t)1 << 61, 0}, region[3] = {8, 3, 1};
    assert_status(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, host, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueFillBuffer(queue, buffer, host, 8, 8, SIZE_MAX - 7, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(
        clEnqueueReadBufferRect(queue, buffer, CL_TRUE, far, zero, region, 8, 0, 0, 0, host, 0, NULL, NULL),
        CL_INVALID_VALUE);
    assert_status(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 0, 0, (size_t)1 << 63,
                                          0, host, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_ok(clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_keep_their_phase_at_any_alignment),
        cmocka_unit_test(transfers_larger_than_the_cache_are_exact),
        cmocka_unit_test(rectangles_move_exactly_their_bytes),
        cmocka_unit_test(a_copy_is_refused_just_when_bytes_overlap),
        cmocka_unit_test(sizes_that_wrap_are_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
