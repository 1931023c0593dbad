/* Event callbacks fire exactly once for each status of each kind of command, whenever registered. */
#include "support/events.h"
#include <pthread.h>

enum { SIDE = 4, BYTES = SIDE * SIDE * SIDE * 4, STATUSES = CL_SUBMITTED + 1 };

/* The kinds from READ_IMAGE on are tried for each image, and a copy between images for each pair. */
enum kind {
    KERNEL,
    READ,
    WRITE,
    COPY,
    FILL,
    MAP,
    UNMAP,
    READ_IMAGE,
    WRITE_IMAGE,
    MAP_IMAGE,
    IMAGE_TO_BUFFER,
    BUFFER_TO_IMAGE,
    COPY_TO_2D,
    COPY_TO_3D,
    KINDS
};
enum { COMMANDS = KINDS + (KINDS - READ_IMAGE) };

static cl_kernel kernel;
static cl_mem buffer, images[2];
static void *mapped_buffer;
static char host[BYTES];

static cl_int enqueue_on_buffer(enum kind kind, const cl_event *after, cl_event *event)
{
    cl_int status;
    switch (kind) {
    case KERNEL:
        return clEnqueueTask(queue, kernel, 1, after, event);
    case READ:
        return clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, host, 1, after, event);
    case WRITE:
        return clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, host, 1, after, event);
    case COPY:
        return clEnqueueCopyBuffer(queue, buffer, buffer, 0, 8, 8, 1, after, event);
    case FILL:
        return clEnqueueFillBuffer(queue, buffer, "x", 1, 0, BYTES, 1, after, event);
    case MAP:
        mapped_buffer =
            clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, BYTES, 1, after, event, &status);
        return status;
    default:
        return clEnqueueUnmapMemObject(queue, buffer, mapped_buffer, 1, after, event);
    }
}

static cl_int enqueue_on_image(enum kind kind, cl_mem image, const cl_event *after, cl_event *event)
{
    const size_t origin[3] = {0}, beside[3] = {2}, region[3] = {2, 2, 1};
    size_t row_pitch, slice_pitch;
    cl_int status;
    switch (kind) {
    case READ_IMAGE:
        return clEnqueueReadImage(queue, image, CL_FALSE, origin, region, 0, 0, host, 1, after, event);
    case WRITE_IMAGE:
        return clEnqueueWriteImage(queue, image, CL_FALSE, origin, region, 0, 0, host, 1, after, event);
    case MAP_IMAGE: {
        void *mapped = clEnqueueMapImage(queue, image, CL_FALSE, CL_MAP_READ, origin, region, &row_pitch,
                                         &slice_pitch, 1, after, event, &status);
        return status | clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL);
    }
    case IMAGE_TO_BUFFER:
        return clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 0, 1, after, event);
    case BUFFER_TO_IMAGE:
        return clEnqueueCopyBufferToImage(queue, buffer, image, 0, origin, region, 1, after, event);
    default:
        return clEnqueueCopyImage(queue, image, images[kind - COPY_TO_2D], origin, beside, region, 1, after,
                                  event);
    }
}

/* Each waits for the gate or for the one before. */
static void enqueue_every_kind(cl_event gate, cl_event events[COMMANDS])
{
    for (int i = 0; i < COMMANDS; i++) {
        const cl_event *after = i % 2 ? &events[i - 1] : &gate;
        enum kind kind = i < KINDS ? i : i - KINDS + READ_IMAGE;
        assert_ok(kind < READ_IMAGE ? enqueue_on_buffer(kind, after, &events[i])
                                    : enqueue_on_image(kind, images[i >= KINDS], after, &events[i]));
    }
}

static atomic_int total;
static struct record {
    atomic_int calls;
    cl_event event;
    cl_int told;
} records[COMMANDS][STATUSES];

static void note(cl_event event, cl_int status, void *data)
{
    struct record *record = data;
    record->event = event;
    record->told = status;
    record->calls++;
    total++;
}

static void register_all(const cl_event events[COMMANDS])
{
    total = 0;
    for (int i = 0; i < COMMANDS; i++)
        for (int status = 0; status < STATUSES; status++) {
            records[i][status].calls = 0;
            assert_ok(clSetEventCallback(events[i], status, note, &records[i][status]));
        }
}

static void check_every_kind(bool registers_late, cl_int gate_status)
{
    cl_event gate = make_user_event(), events[COMMANDS];
    enqueue_every_kind(gate, events);
    if (!registers_late) {
        register_all(events);
        assert_ok(clFlush(queue));
        assert_int_equal(total, 0);
    }
    assert_ok(clSetUserEventStatus(gate, gate_status) | clFinish(queue));
    if (registers_late)
        register_all(events);

    assert_true(reaches(&total, COMMANDS * STATUSES));
    for (int i = 0; i < COMMANDS; i++) {
        for (int status = 0; status < STATUSES; status++) {
            const struct record *record = &records[i][status];
            assert_int_equal(record->calls, 1);
            assert_ptr_equal(record->event, events[i]);
            if (gate_status == CL_COMPLETE)
                assert_int_equal(record->told, status);
            else if (status != CL_SUBMITTED)
                assert_true(record->told < 0);
        }
        release_events(events[i]);
    }
    release_events(gate);
}

static void fire_when_registered_early(void **state)
{
    (void)state;
    check_every_kind(false, CL_COMPLETE);
}

static void fire_when_registered_late(void **state)
{
    (void)state;
    check_every_kind(true, CL_COMPLETE);
}

static void fire_with_the_error_of_a_failed_command(void **state)
{
    (void)state;
    check_every_kind(false, -1);
    check_every_kind(true, -1);
}

enum { RELAY_LENGTH = 200 };

static void relay(cl_event event, cl_int status, void *count)
{
    (void)status;
    clReleaseEvent(event);
    cl_event next;
    if (atomic_fetch_add((atomic_int *)count, 1) + 1 < RELAY_LENGTH &&
        clEnqueueMarker(queue, &next) == CL_SUCCESS) {
        clSetEventCallback(next, CL_COMPLETE, relay, count);
        clFlush(queue);
    }
}

static void may_enqueue_and_release(void **state)
{
    (void)state;
    static atomic_int count;
    cl_event start = make_user_event();
    assert_ok(clSetEventCallback(start, CL_COMPLETE, relay, &count));
    assert_ok(clSetUserEventStatus(start, CL_COMPLETE));
    assert_true(reaches(&count, RELAY_LENGTH));
}

static pthread_mutex_t application_lock = PTHREAD_MUTEX_INITIALIZER;

static void count_under_lock(cl_event event, cl_int status, void *count)
{
    (void)event, (void)status;
    pthread_mutex_lock(&application_lock);
    count_call(count);
    pthread_mutex_unlock(&application_lock);
}

static void may_take_a_lock_that_the_waiter_holds(void **state)
{
    (void)state;
    static atomic_int count;
    pthread_mutex_lock(&application_lock);
    for (int i = 0; i < 10; i++) {
        cl_event event;
        assert_ok(clEnqueueTask(queue, kernel, 0, NULL, &event));
        assert_ok(clSetEventCallback(event, CL_COMPLETE, count_under_lock, &count));
        assert_ok(clFinish(queue) | clReleaseEvent(event));
    }
    pthread_mutex_unlock(&application_lock);
    assert_true(reaches(&count, 10));
}

static int set_up(void **state)
{
    open_device(state);
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    buffer = make_buffer(BYTES, NULL);
    images[0] = clCreateImage2D(context, 0, &format, SIDE, SIDE, 0, NULL, NULL);
    images[1] = clCreateImage3D(context, 0, &format, SIDE, SIDE, SIDE, 0, 0, NULL, NULL);
    kernel = build_kernel("kernel void nothing(void) {}", "", "nothing");
    return 0;
}

static int tear_down(void **state)
{
    assert_ok(clReleaseMemObject(buffer) | clReleaseMemObject(images[0]) | clReleaseMemObject(images[1]));
    assert_ok(clReleaseKernel(kernel));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fire_when_registered_early),
        cmocka_unit_test(fire_when_registered_late),
        cmocka_unit_test(fire_with_the_error_of_a_failed_command),
        cmocka_unit_test(may_enqueue_and_release),
        cmocka_unit_test(may_take_a_lock_that_the_waiter_holds),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
