/* Random maps of one buffer, its sub-buffer and its images, beside a model of which bytes are out for
 * writing. */
#include "support/support.h"
#include <string.h>

enum { PITCH = 32, ROWS = 16, SIZE = PITCH * ROWS, PART_ORIGIN = 128, MOST_MAPS = 24 };
enum { WHOLE, PART, IMAGE, PART_IMAGE, VIEW_COUNT };

struct map {
    unsigned view;
    void *pointer; /* NULL if this place is free */
    bool writes;
    bool covers[SIZE];
};

static cl_mem views[VIEW_COUNT];
static struct map maps[MOST_MAPS];
static uint64_t seed = 17;

static size_t below(size_t limit)
{
    return next_random(&seed) % limit;
}

static cl_mem make_image_of(cl_mem buffer, size_t rows)
{
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, PITCH, rows, .mem_object = buffer};
    return clCreateImage(context, 0, &(cl_image_format){CL_R, CL_UNORM_INT8}, &desc, NULL, NULL);
}

static void make_part(void)
{
    const cl_buffer_region region = {PART_ORIGIN, SIZE - PART_ORIGIN};
    views[PART] = clCreateSubBuffer(views[WHOLE], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    views[PART_IMAGE] = make_image_of(views[PART], region.size / PITCH);
}

static bool meets_writer(const struct map *map)
{
    for (const struct map *out = maps; out < maps + MOST_MAPS; out++)
        for (size_t i = 0; out != map && out->pointer && out->writes && i < SIZE; i++)
            if (out->covers[i] && map->covers[i])
                return true;
    return false;
}

/* Returns whether it was refused. */
static bool add(struct map *map)
{
    static const cl_map_flags choices[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                           CL_MAP_WRITE_INVALIDATE_REGION};
    cl_map_flags flags = choices[below(COUNT_OF(choices))];
    *map = (struct map){.view = below(VIEW_COUNT), .writes = flags != CL_MAP_READ};
    size_t base = map->view == PART || map->view == PART_IMAGE ? PART_ORIGIN : 0,
           rows = (SIZE - base) / PITCH;
    size_t x = below(PITCH - 4), y = below(rows - 6), width = 1 + below(4), height = 1, pitch;
    cl_int status;
    if (map->view < IMAGE) {
        width += below(2) * below(PITCH);
        map->pointer = clEnqueueMapBuffer(queue, views[map->view], below(2), flags, y * PITCH + x, width, 0,
                                          NULL, NULL, &status);
    } else {
        height += below(6);
        map->pointer = clEnqueueMapImage(queue, views[map->view], below(2), flags, (size_t[]){x, y, 0},
                                         (size_t[]){width, height, 1}, &pitch, NULL, 0, NULL, NULL, &status);
    }
    for (size_t row = y; row < y + height; row++)
        memset(map->covers + base + row * PITCH + x, true, width);
    assert_status(status, map->writes && meets_writer(map) ? CL_INVALID_OPERATION : CL_SUCCESS);
    return status != CL_SUCCESS;
}

/* An unmap names only a pointer, and ends the map there that writes. */
static void unmap(struct map *map)
{
    for (struct map *twin = maps; twin < maps + MOST_MAPS; twin++)
        if (twin->view == map->view && twin->pointer == map->pointer && twin->writes)
            map = twin;
    assert_ok(clEnqueueUnmapMemObject(queue, views[map->view], map->pointer, 0, NULL, NULL));
    map->pointer = NULL;
}

static void replace_mapped_part(void)
{
    assert_ok(clFinish(queue) | clReleaseMemObject(views[PART]) | clReleaseMemObject(views[PART_IMAGE]));
    for (struct map *map = maps; map < maps + MOST_MAPS; map++)
        if (map->view == PART || map->view == PART_IMAGE)
            map->pointer = NULL;
    make_part();
}

static void check_count(unsigned view)
{
    cl_uint count;
    assert_ok(clGetMemObjectInfo(views[view], CL_MEM_MAP_COUNT, sizeof count, &count, NULL));
    for (const struct map *map = maps; map < maps + MOST_MAPS; map++)
        count -= map->pointer && map->view == view;
    assert_int_equal(count, 0);
}

static void a_map_is_refused_just_when_a_byte_would_be_written_twice(void **state)
{
    (void)state;
    enum { ROUNDS = 20000 };
    views[WHOLE] = make_buffer(SIZE, NULL);
    views[IMAGE] = make_image_of(views[WHOLE], ROWS);
    make_part();
    unsigned refusals = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        struct map *map = &maps[below(MOST_MAPS)];
        if (map->pointer)
            unmap(map);
        else
            refusals += add(map);
        check_count(map->view);
        if (round % 500 == 0)
            replace_mapped_part();
    }
    assert_in_range(refusals, ROUNDS / 50, ROUNDS / 2);
    for (unsigned view = 0; view < VIEW_COUNT; view++)
        assert_ok(clReleaseMemObject(views[view]));
}

static void a_failed_map_undoes_only_itself(void **state)
{
    (void)state;
    cl_int status;
    cl_mem buffer = make_buffer(64, NULL);
    cl_event failed = clCreateUserEvent(context, NULL);
    assert_ok(clSetUserEventStatus(failed, -1));
    assert_null(clEnqueueMapBuffer(queue, buffer, true, CL_MAP_WRITE, 0, 64, 1, &failed, NULL, NULL));
    void *written = clEnqueueMapBuffer(queue, buffer, true, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, &status);
    assert_ok(status);
    assert_null(clEnqueueMapBuffer(queue, buffer, true, CL_MAP_READ, 0, 64, 1, &failed, NULL, NULL));
    assert_null(clEnqueueMapBuffer(queue, buffer, true, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, &status));
    assert_status(status, CL_INVALID_OPERATION);
    assert_ok(clEnqueueUnmapMemObject(queue, buffer, written, 0, NULL, NULL));
    assert_status(clEnqueueUnmapMemObject(queue, buffer, written, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_ok(clFinish(queue) | clReleaseEvent(failed) | clReleaseMemObject(buffer));
}

static void fail_behind(cl_event gate)
{
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_status(clFinish(queue), CL_OUT_OF_RESOURCES);
}

/* Its pointer may be unmapped before it fails, after that, or never. A later map is not disturbed. */
static void a_cancelled_map_does_not_count(void **state)
{
    (void)state;
    enum { BEFORE, AFTER, NEVER };
    for (int unmapped = BEFORE; unmapped <= NEVER; unmapped++) {
        cl_int status;
        cl_uint count;
        cl_mem buffer = make_buffer(64, NULL);
        cl_event gate = clCreateUserEvent(context, NULL);
        void *pointer = clEnqueueMapBuffer(queue, buffer, false, CL_MAP_WRITE, 0, 64, 1, &gate, NULL, NULL);
        if (unmapped == BEFORE)
            assert_ok(clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, NULL));
        else
            fail_behind(gate);
        if (unmapped == AFTER)
            assert_ok(clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, NULL));
        clEnqueueMapBuffer(queue, buffer, false, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, &status);
        assert_ok(status);
        if (unmapped == BEFORE)
            fail_behind(gate);
        assert_ok(clFinish(queue));
        assert_ok(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof count, &count, NULL));
        assert_int_equal(count, 1);
        assert_ok(clReleaseEvent(gate) | clReleaseMemObject(buffer));
    }
}

/* Between a map and its failure, another at the same pointer is unmapped or fails. */
static void a_cancelled_map_does_not_count_beside_another(void **state)
{
    (void)state;
    enum { DONE, PENDING, REFUSED };
    for (int other = DONE; other <= REFUSED; other++) {
        cl_int status;
        cl_uint count;
        cl_mem buffer = make_buffer(64, NULL);
        cl_command_queue second = make_queue(0);
        cl_event gate = clCreateUserEvent(context, NULL), failed = clCreateUserEvent(context, NULL);
        assert_ok(clSetUserEventStatus(failed, -1));
        void *pointer = clEnqueueMapBuffer(queue, buffer, false, CL_MAP_WRITE, 0, 64, 1, &gate, NULL, NULL);
        clEnqueueMapBuffer(second, buffer, other != PENDING, CL_MAP_READ, 0, 64, other != DONE,
                           (cl_event *[]){NULL, &gate, &failed}[other], NULL, NULL);
        if (other != REFUSED)
            assert_ok(clEnqueueUnmapMemObject(second, buffer, pointer, 0, NULL, NULL));
        fail_behind(gate);
        clFinish(second);
        assert_ok(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof count, &count, NULL));
        assert_int_equal(count, 0);
        clEnqueueMapBuffer(queue, buffer, true, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, &status);
        assert_ok(status | clReleaseEvent(gate) | clReleaseEvent(failed) | clReleaseMemObject(buffer) |
                  clReleaseCommandQueue(second));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_is_refused_just_when_a_byte_would_be_written_twice),
        cmocka_unit_test(a_failed_map_undoes_only_itself),
        cmocka_unit_test(a_cancelled_map_does_not_count),
        cmocka_unit_test(a_cancelled_map_does_not_count_beside_another),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
