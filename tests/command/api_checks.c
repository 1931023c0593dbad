/* Planted bugs in the use of the API, each beside correct programs that come close to it. Each runs in a
 * process of its own under WEFT_CHECK=api. Given the names of some, this program runs those as they are. */
#include "support/child.h"
#include "support/command_buffers.h"
#include "support/events.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 64, SIZE = 256, HALF = 128 };

static const char source[] =
    "kernel void set(global int *out) { out[get_global_id(0)] = 1; }\n"
    "kernel void set_from(global int *out, int first) { out[first + get_global_id(0)] = 1; }\n"
    "kernel void copy(global int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0)]; }\n"
    "kernel void count(global int *out) { atomic_inc(out); }\n"
    "kernel void ignore(global int *unused) {}\n"
    "global int *at(global int *p) { return p + get_global_id(0); }\n"
    "kernel void copy_by_helper(global int *in, global int *out) { *at(out) = *at(in); }\n"
    "kernel void copy_by_variable(global int *in, global int *out) {\n"
    "    global int *p = in;\n"
    "    int2 value = vload2(0, p);\n"
    "    p = out;\n"
    "    vstore2(value, get_global_id(0) / 2, p);\n"
    "}\n"
    "kernel void copy_in_group(global int *in, global int *out) {\n"
    "    local int tile[1];\n"
    "    event_t done = async_work_group_copy(tile, in, 1, 0);\n"
    "    wait_group_events(1, &done);\n"
    "    done = async_work_group_copy(out + get_group_id(0), tile, 1, 0);\n"
    "    wait_group_events(1, &done);\n"
    "}\n"
    "kernel void blend(global int *in, global int *out, int beta) {\n"
    "    int i = get_global_id(0), old = 0;\n"
    "    if (i > beta + 1000) return;\n"
    "    if (beta != 0) old = out[i];\n"
    "    out[i] = in[i] + beta * old;\n"
    "}\n"
    "kernel void choose(global int *a, global int *b, int second) { *at(second ? b : a) = 1; }\n"
    "kernel void set_components(global int4 *in, global int4 *out) {\n"
    "    out[0].x = in->y;\n"
    "    out[1].xyz = 1;\n"
    "    out[2][get_global_id(0) % 4] = 1;\n"
    "    out[3].hi.y = 1;\n"
    "    ((global int3 *)out)[4].zx = 1;\n"
    "}\n"
    "kernel void add_to_component(global int4 *out) { out->x += 1; }\n"
    "kernel void swap_components(global int4 *out) { *out = out->yxzw; }\n"
    "kernel void copy_components(global int4 *out) { int4 v = out[1]; v.x = 1; out[0] = v; }\n"
    "kernel void copy_by_integer(global int *in, global int *out) {\n"
    "    size_t address = (((size_t)out + 15) & ~15UL) + ((size_t)in & 4) + 4 * get_global_id(0);\n"
    "    *(global int *)address = *in;\n"
    "    vstore2((size_t)in, (size_t)in - (size_t)in, out);\n"
    "}\n"
    "kernel void set_by_integer(global int *out) { *(global int *)(((size_t)out + 15) & ~15UL) = 1; }\n"
    "kernel void spin(volatile global int *flag) { printf(\"spinning\\n\"); while (!*flag); }\n"
    "kernel void paint(write_only image2d_t out) { write_imagei(out, (int2)(get_global_id(0), 0), 1); }\n";

/* `queue` and `other` are in order, and `loose` is not. */
static cl_command_queue other, loose;
static cl_program program;
static cl_mem a, b, c;
static int host[COUNT], more_host[COUNT];

/* ---- Steps. What they make is released at the end. ---- */

static cl_event events[16], *next_event = events;
static cl_mem objects[16], *next_object = objects;

#define AFTER(event) (event) != NULL, (event) ? &(event) : NULL

static cl_mem buffer_with(cl_mem_flags flags)
{
    return *next_object++ = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, SIZE, host, NULL);
}

static cl_mem part_of(cl_mem whole, size_t origin)
{
    return *next_object++ = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                              &(cl_buffer_region){origin, HALF}, NULL);
}

static cl_event gate(void)
{
    return *next_event++ = make_user_event();
}

static cl_event fill_part(cl_command_queue on, cl_mem buffer, size_t offset, size_t size, cl_event after)
{
    assert_ok(
        clEnqueueFillBuffer(on, buffer, &(int){7}, sizeof(int), offset, size, AFTER(after), next_event));
    return *next_event++;
}

static cl_event fill(cl_command_queue on, cl_mem buffer, cl_event after)
{
    return fill_part(on, buffer, 0, SIZE, after);
}

static cl_event fetch(cl_command_queue on, cl_mem buffer, int *into, cl_event after)
{
    assert_ok(clEnqueueReadBuffer(on, buffer, CL_FALSE, 0, SIZE, into, AFTER(after), next_event));
    return *next_event++;
}

static cl_event finish_launch(cl_command_queue on, cl_kernel kernel, size_t offset, cl_event after)
{
    assert_ok(
        clEnqueueNDRangeKernel(on, kernel, 1, &offset, &(size_t){COUNT / 2}, NULL, AFTER(after), next_event));
    assert_ok(clReleaseKernel(kernel));
    return *next_event++;
}

static cl_kernel kernel_with(const char *name, cl_mem first, cl_mem second)
{
    cl_kernel kernel = make_kernel(program, name);
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&first));
    if (second)
        assert_ok(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&second));
    return kernel;
}

static cl_event launch(cl_command_queue on, const char *name, cl_mem first, cl_mem second, cl_event after)
{
    return finish_launch(on, kernel_with(name, first, second), 0, after);
}

static cl_event set_by_pointer(cl_command_queue on, void *pointer, cl_event after)
{
    cl_kernel kernel = make_kernel(program, "set");
    assert_ok(clSetKernelArgSVMPointer(kernel, 0, pointer));
    return finish_launch(on, kernel, 0, after);
}

static void *map(cl_command_queue on, cl_mem buffer, cl_map_flags flags, size_t size)
{
    void *pointer = clEnqueueMapBuffer(on, buffer, CL_TRUE, flags, 0, size, 0, NULL, NULL, NULL);
    assert_non_null(pointer);
    return pointer;
}

static cl_event unmap(cl_command_queue on, cl_mem buffer, void *pointer)
{
    assert_ok(clEnqueueUnmapMemObject(on, buffer, pointer, 0, NULL, next_event));
    return *next_event++;
}

static void finish_all(void)
{
    assert_ok(clFinish(queue));
    assert_ok(clFinish(other));
    assert_ok(clFinish(loose));
}

static void free_svm(void *pointer)
{
    finish_all();
    clSVMFree(context, pointer);
}

/* ---- Calls that fail ---- */

static void reads_past_the_end(void)
{
    clEnqueueReadBuffer(queue, a, CL_TRUE, 4, SIZE, host, 0, NULL, NULL);
}
static void reads_to_the_end(void)
{
    assert_ok(clEnqueueReadBuffer(queue, a, CL_TRUE, 4, SIZE - 4, host, 0, NULL, NULL));
}

/* The entry point ends in a call of another function. */
static void passes_a_wrong_size(void)
{
    cl_kernel kernel = make_kernel(program, "set");
    clSetKernelArg(kernel, 0, 1, (void *)&a);
    clReleaseKernel(kernel);
}

/* The entry point calls another one. */
static void passes_a_pointer_for_a_value(void)
{
    cl_kernel kernel = make_kernel(program, "set_from");
    cl_int (*set)(cl_kernel, cl_uint, const void *) = extension_function("clSetKernelArgMemPointerINTEL");
    set(kernel, 1, host);
    clReleaseKernel(kernel);
}

static void finalizes_no_command_buffer(void)
{
    find_command_buffer_functions().finalize(NULL);
}

static void builds_wrong_source(void)
{
    cl_program wrong = make_program("kernel void k(void) { nothing; }");
    clBuildProgram(wrong, 0, NULL, NULL, NULL, NULL);
    clReleaseProgram(wrong);
}

static void reads_what_the_host_may_not(void)
{
    clEnqueueReadBuffer(queue, buffer_with(CL_MEM_HOST_NO_ACCESS), CL_TRUE, 0, SIZE, host, 0, NULL, NULL);
}

static cl_int release_as_kernel(void *handle)
{
    __attribute__((musttail)) return ((cl_int (*)(void *))clReleaseKernel)(handle);
}

static void fails_in_a_tail_call(void)
{
    cl_program own = make_program("kernel void k(void) {}");
    assert_ok(
        clBuildProgram(own, 0, NULL, NULL, (void (*)(cl_program, void *))(void *)release_as_kernel, NULL));
    assert_ok(clReleaseProgram(own));
}

static void asks_an_unknown_query(void)
{
    clGetDeviceInfo(device, 0x7777, sizeof host, host, NULL);
}

static void looks_for_a_gpu(void)
{
    assert_status(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &(cl_uint){0}), CL_DEVICE_NOT_FOUND);
}

/* ---- Order ---- */

static void reads_out_of_order(void)
{
    launch(loose, "set", a, NULL, NULL);
    fetch(loose, a, host, NULL);
}
static void reads_after_an_event(void)
{
    fetch(loose, a, host, launch(loose, "set", a, NULL, NULL));
}
static void reads_in_order(void)
{
    launch(queue, "set", a, NULL, NULL);
    fetch(queue, a, host, NULL);
}
static void reads_on_another_queue(void)
{
    fill(queue, a, NULL);
    fetch(other, a, host, NULL);
}

/* By then the first command has run, but the program cannot know. */
static void only_flushes_and_sleeps(void)
{
    fill(queue, a, NULL);
    assert_ok(clFlush(queue));
    usleep(20000);
    fetch(other, a, host, NULL);
}

static void finishes_first(void)
{
    fill(queue, a, NULL);
    assert_ok(clFinish(queue));
    fetch(other, a, host, NULL);
}
static void finishes_the_wrong_queue(void)
{
    fill(queue, a, NULL);
    assert_ok(clFinish(loose));
    fetch(other, a, host, NULL);
}

static void waits_for_a_later_command(void)
{
    fill(queue, a, NULL);
    assert_ok(clWaitForEvents(1, (cl_event[]){fill(queue, b, NULL)}));
    fetch(other, a, host, NULL);
}

static void waits_for_an_unrelated_command(void)
{
    fill(loose, a, NULL);
    assert_ok(clWaitForEvents(1, (cl_event[]){fill(loose, b, NULL)}));
    fetch(other, a, host, NULL);
}

static void block_between(cl_command_queue on)
{
    fill(on, a, NULL);
    assert_ok(clEnqueueReadBuffer(on, b, CL_TRUE, 0, SIZE, more_host, 0, NULL, NULL));
    fetch(other, a, host, NULL);
}

static void blocks_in_order(void)
{
    block_between(queue);
}
static void blocks_out_of_order(void)
{
    block_between(loose);
}

static void polls(void)
{
    for (cl_event filled = fill(queue, a, NULL); status_of(filled) != CL_COMPLETE;)
        usleep(100);
    fetch(other, a, host, NULL);
}

static void note_completion(cl_event event, cl_int status, void *counter)
{
    (void)event, (void)status;
    count_call(counter);
}

static void hears_from_a_callback(void)
{
    static atomic_int calls;
    assert_ok(clSetEventCallback(fill(queue, a, NULL), CL_COMPLETE, note_completion, &calls));
    assert_ok(clFlush(queue));
    assert_true(reaches(&calls, 1));
    fetch(other, a, host, NULL);
}

static void hears_from_a_native_kernel(void)
{
    static atomic_int calls;
    fill(queue, a, NULL);
    *next_event++ = enqueue_call(queue, count_call, &calls, NULL);
    assert_ok(clFlush(queue));
    assert_true(reaches(&calls, 1));
    fetch(other, a, host, NULL);
}

static void *fill_and_finish(void *unused)
{
    fill(queue, a, NULL);
    assert_ok(clFinish(queue));
    return unused;
}

static void finishes_on_another_thread(void)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fill_and_finish, NULL), 0);
    pthread_join(thread, NULL);
    fetch(other, a, host, NULL);
}

static void has_a_barrier(void)
{
    fill(loose, a, NULL);
    assert_ok(clEnqueueBarrierWithWaitList(loose, 0, NULL, NULL));
    fetch(loose, a, host, NULL);
}

static void has_a_barrier_for_something_else(void)
{
    fill(loose, a, NULL);
    assert_ok(clEnqueueBarrierWithWaitList(loose, 1, (cl_event[]){fill(loose, b, NULL)}, NULL));
    fetch(loose, a, host, NULL);
}

static void mark_between(bool awaits_marker)
{
    fill(loose, a, NULL);
    cl_event *marker = next_event++;
    assert_ok(clEnqueueMarkerWithWaitList(loose, 0, NULL, marker));
    fetch(loose, a, host, awaits_marker ? *marker : NULL);
}

static void takes_a_marker_for_a_barrier(void)
{
    mark_between(false);
}
static void waits_for_a_marker(void)
{
    mark_between(true);
}

static void has_a_chain_through_three_queues(void)
{
    fill(queue, a, NULL);
    fill(other, c, fill(queue, b, NULL));
    fetch(loose, a, host, fill(other, c, NULL));
}

/* The command that was enqueued first runs last. */
static void open_gate(bool finishes)
{
    cl_event opened = gate();
    fetch(other, a, host, opened);
    fill(queue, a, NULL);
    if (finishes)
        assert_ok(clFinish(queue));
    assert_ok(clSetUserEventStatus(opened, CL_COMPLETE));
}

static void opens_a_gate_too_soon(void)
{
    open_gate(false);
}
static void opens_a_gate_after_finishing(void)
{
    open_gate(true);
}

static void cancels_a_command(void)
{
    cl_event opened = gate(), cancelled = fetch(other, a, host, opened);
    fill(queue, a, NULL);
    assert_ok(clSetUserEventStatus(opened, -1));
    while (status_of(cancelled) >= 0)
        usleep(100);
}

static void has_a_semaphore(void)
{
    cl_semaphore_khr (*create)(cl_context, const cl_properties *, cl_int *) =
        extension_function("clCreateSemaphoreWithPropertiesKHR");
    __typeof__(clEnqueueWaitSemaphoresKHR) *await = extension_function("clEnqueueWaitSemaphoresKHR"),
                                           *post = extension_function("clEnqueueSignalSemaphoresKHR");
    cl_int (*release)(cl_semaphore_khr) = extension_function("clReleaseSemaphoreKHR");
    cl_semaphore_khr semaphore =
        create(context, (cl_properties[]){CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0}, NULL);
    assert_ok(await(other, 1, &semaphore, NULL, 0, NULL, NULL));
    fetch(other, a, host, NULL);
    fill(queue, a, NULL);
    assert_ok(post(queue, 1, &semaphore, NULL, 0, NULL, NULL));
    assert_ok(release(semaphore));
}

/* ---- What conflicts ---- */

static void two_kernels_write(void)
{
    launch(queue, "copy", a, c, NULL);
    launch(other, "copy", b, c, NULL);
}
static void two_kernels_read(void)
{
    launch(queue, "copy", a, b, NULL);
    launch(other, "copy", a, c, NULL);
}
static void overwrites_an_input(void)
{
    launch(queue, "copy", a, b, NULL);
    fill(other, a, NULL);
}

static void read_beside(const char *name, cl_mem read)
{
    launch(queue, name, a, b, NULL);
    fetch(other, read, host, NULL);
}

static void reads_the_output_of_a_helper(void)
{
    read_beside("copy_by_helper", b);
}
static void reads_the_input_of_a_helper(void)
{
    read_beside("copy_by_helper", a);
}
static void reads_the_output_of_vstore(void)
{
    read_beside("copy_by_variable", b);
}
static void reads_the_input_of_vload(void)
{
    read_beside("copy_by_variable", a);
}
static void reads_the_output_of_a_group_copy(void)
{
    read_beside("copy_in_group", b);
}
static void reads_the_input_of_a_group_copy(void)
{
    read_beside("copy_in_group", a);
}

static void reads_the_output_of_unoptimized_code(void)
{
    assert_ok(clBuildProgram(program, 0, NULL, "-cl-opt-disable -g", NULL, NULL));
    read_beside("copy_by_helper", b);
}

static void fills_an_unused_argument(void)
{
    launch(queue, "ignore", a, NULL, NULL);
    fill(other, a, NULL);
}
static void counts_twice(void)
{
    launch(queue, "count", a, NULL, NULL);
    launch(other, "count", a, NULL, NULL);
}
static void reads_a_count(void)
{
    launch(queue, "count", a, NULL, NULL);
    fetch(other, a, host, NULL);
}
static void fills_overlapping_parts(void)
{
    fill_part(loose, a, 0, HALF + 4, NULL);
    fill_part(loose, a, HALF, HALF, NULL);
}
static void fills_touching_parts(void)
{
    fill_part(loose, a, 0, HALF, NULL);
    fill_part(loose, a, HALF, HALF, NULL);
}
static void fills_a_sub_buffers_parent(void)
{
    launch(queue, "set", part_of(a, HALF), NULL, NULL);
    fill_part(other, a, HALF, HALF, NULL);
}
static void writes_two_sub_buffers(void)
{
    launch(queue, "set", part_of(a, 0), NULL, NULL);
    launch(other, "set", part_of(a, HALF), NULL, NULL);
}
static void reads_into_one_array(void)
{
    fetch(queue, a, host, NULL);
    fetch(other, b, host, NULL);
}
static void reads_into_two_arrays(void)
{
    fetch(queue, a, host, NULL);
    fetch(other, a, more_host, NULL);
}

static void write_columns(size_t second)
{
    const size_t zero[3] = {0}, region[3] = {8, 4, 1};
    assert_ok(
        clEnqueueWriteBufferRect(queue, a, CL_FALSE, zero, zero, region, 64, 0, 0, 0, host, 0, NULL, NULL));
    assert_ok(clEnqueueWriteBufferRect(other, a, CL_FALSE, (size_t[]){second, 0, 0}, zero, region, 64, 0, 0,
                                       0, host, 0, NULL, NULL));
}

static void writes_overlapping_columns(void)
{
    write_columns(7);
}
static void writes_touching_columns(void)
{
    write_columns(8);
}

static void divides_by_global_offset(void)
{
    finish_launch(queue, kernel_with("set", a, NULL), 0, NULL);
    finish_launch(other, kernel_with("set", a, NULL), COUNT / 2, NULL);
}

static void divides_by_argument(void)
{
    for (int first = 0; first < COUNT; first += COUNT / 2) {
        cl_kernel kernel = kernel_with("set_from", a, NULL);
        assert_ok(clSetKernelArg(kernel, 1, sizeof first, &first));
        finish_launch(loose, kernel, 0, NULL);
    }
}

static void paint_and_read(cl_command_queue reader)
{
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = COUNT, .image_height = 1};
    cl_mem image = *next_object++ =
        clCreateImage(context, 0, &(cl_image_format){CL_R, CL_SIGNED_INT32}, &shape, NULL, NULL);
    launch(queue, "paint", image, NULL, NULL);
    assert_ok(clEnqueueReadImage(reader, image, CL_TRUE, (size_t[3]){0}, (size_t[]){COUNT, 1, 1}, 0, 0, host,
                                 0, NULL, NULL));
}

static void reads_an_image_elsewhere(void)
{
    paint_and_read(other);
}
static void reads_an_image_in_order(void)
{
    paint_and_read(queue);
}

static void replay_and_read(cl_command_queue reader)
{
    const struct command_buffer_functions buffers = find_command_buffer_functions();
    cl_command_buffer_khr buffer = buffers.create(1, &queue, NULL, NULL);
    cl_kernel kernel = kernel_with("set", a, NULL);
    assert_ok(
        buffers.ndrange(buffer, NULL, NULL, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL, NULL));
    assert_ok(clReleaseKernel(kernel));
    assert_ok(buffers.finalize(buffer));
    assert_ok(buffers.enqueue(0, NULL, buffer, 0, NULL, NULL));
    fetch(reader, a, host, NULL);
    assert_ok(buffers.release(buffer));
}

static void reads_beside_a_command_buffer(void)
{
    replay_and_read(other);
}
static void reads_after_a_command_buffer(void)
{
    replay_and_read(queue);
}

static void copy_svm(cl_command_queue copier)
{
    void *shared = clSVMAlloc(context, 0, SIZE, 0);
    set_by_pointer(queue, shared, NULL);
    assert_ok(clEnqueueSVMMemcpy(copier, CL_TRUE, host, shared, SIZE, 0, NULL, NULL));
    free_svm(shared);
}

static void copies_svm_elsewhere(void)
{
    copy_svm(other);
}
static void copies_svm_in_order(void)
{
    copy_svm(queue);
}

static void note_destruction(cl_mem memory, void *counter)
{
    (void)memory;
    count_call(counter);
}

/* No wait tells the checks that the first buffer's command has finished. */
static void reuses_an_address(void)
{
    static atomic_int destroyed;
    for (int round = 1; round <= 2; round++) {
        cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, SIZE, host, NULL);
        assert_ok(clSetMemObjectDestructorCallback(buffer, note_destruction, &destroyed));
        fill(loose, buffer, NULL);
        assert_ok(clFlush(loose));
        assert_ok(clReleaseMemObject(buffer));
        assert_true(reaches(&destroyed, round));
    }
}

/* The freed addresses go to one of the new buffers. */
static void reuses_freed_svm(void)
{
    enum { LARGE = 1 << 20 };
    static atomic_int calls;
    void *shared = clSVMAlloc(context, 0, LARGE, 0);
    assert_ok(clEnqueueSVMMemFill(queue, shared, &(int){7}, sizeof(int), LARGE, 0, NULL, NULL));
    assert_ok(clEnqueueSVMFree(queue, 1, &shared, NULL, NULL, 0, NULL, NULL));
    /* The checks learn nothing from the end of a buffer. */
    cl_mem last = clCreateBuffer(context, 0, SIZE, NULL, NULL);
    assert_ok(clSetMemObjectDestructorCallback(last, note_destruction, &calls));
    fill(queue, last, NULL);
    assert_ok(clReleaseMemObject(last));
    assert_ok(clFlush(queue));
    assert_true(reaches(&calls, 1));
    for (int i = 0; i < 4; i++)
        fill(other, *next_object++ = clCreateBuffer(context, 0, LARGE, NULL, NULL), NULL);
}

static void releases_a_view_of_the_array(void)
{
    cl_mem view = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, SIZE, host, NULL);
    fetch(queue, a, host, NULL);
    assert_ok(clFlush(queue));
    usleep(20000);
    assert_ok(clReleaseMemObject(view));
    fetch(other, b, host, NULL);
}

static void sets_one_array_twice(void)
{
    set_by_pointer(queue, host, NULL);
    set_by_pointer(other, host, NULL);
}
static void sets_two_arrays(void)
{
    set_by_pointer(queue, host, NULL);
    set_by_pointer(other, more_host, NULL);
}

/* Only the last meets another. */
static void reads_tall_columns(void)
{
    enum { COLUMNS = 256, ROWS = 1 << 12 };
    cl_mem table = *next_object++ = clCreateBuffer(context, 0, (size_t)COLUMNS * ROWS, NULL, NULL);
    static char copy[COLUMNS * ROWS];
    for (size_t i = 0; i <= COLUMNS; i++) {
        const size_t origin[3] = {i % COLUMNS}, region[3] = {1, ROWS, 1};
        assert_ok(clEnqueueReadBufferRect(loose, table, CL_FALSE, origin, origin, region, COLUMNS, 0, COLUMNS,
                                          0, copy, 0, NULL, NULL));
    }
}

/* More commands than the checks keep, all of them waiting at once. */
static void has_a_long_chain(void)
{
    cl_event opened = gate();
    fill(queue, a, opened);
    for (int i = 0; i < 10000; i++)
        assert_ok(clEnqueueCopyBuffer(queue, a, b, 0, 0, SIZE, 0, NULL, NULL));
    fetch(other, b, host, fill(queue, c, NULL));
    assert_ok(clSetUserEventStatus(opened, CL_COMPLETE));
}

/* ---- Maps ---- */

static void launch_while_mapped(cl_map_flags flags, cl_mem in, cl_mem out)
{
    void *pointer = map(queue, a, flags, SIZE);
    launch(queue, "copy", in, out, NULL);
    unmap(queue, a, pointer);
}

static void reads_while_mapped_for_writing(void)
{
    launch_while_mapped(CL_MAP_WRITE, a, b);
}
static void writes_while_mapped_for_reading(void)
{
    launch_while_mapped(CL_MAP_READ, b, a);
}
static void reads_while_mapped_for_reading(void)
{
    launch_while_mapped(CL_MAP_READ, a, b);
}
static void launches_after_the_unmap(void)
{
    unmap(queue, a, map(queue, a, CL_MAP_WRITE, SIZE));
    launch(queue, "set", a, NULL, NULL);
}

static void unmaps_one_of_two_maps(void)
{
    map(queue, a, CL_MAP_READ, SIZE);
    unmap(queue, a, map(queue, a, CL_MAP_READ, SIZE));
    fill(queue, a, NULL);
}

static void unmaps_all_of_many_maps(void)
{
    enum { MAPS = 20000 };
    char *start = map(queue, a, CL_MAP_READ, SIZE);
    for (size_t i = 1; i < MAPS; i++)
        assert_non_null(clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_READ, i % SIZE, 1, 0, NULL, NULL, NULL));
    for (size_t i = 0; i < MAPS; i++)
        assert_ok(clEnqueueUnmapMemObject(queue, a, start + i % SIZE, 0, NULL, NULL));
    fill(queue, a, NULL);
}

static void uses_a_sub_buffer_of_a_mapped_part(void)
{
    map(queue, a, CL_MAP_WRITE, HALF);
    launch(queue, "set", part_of(a, 0), NULL, NULL);
}
static void fills_beside_a_mapped_part(void)
{
    map(queue, a, CL_MAP_WRITE, HALF);
    fill_part(queue, a, HALF, HALF, NULL);
}
static void maps_elsewhere(void)
{
    launch(queue, "set", a, NULL, NULL);
    map(other, a, CL_MAP_READ, SIZE);
}

static void does_not_wait_for_the_unmap(void)
{
    unmap(queue, a, map(queue, a, CL_MAP_WRITE, SIZE));
    launch(other, "copy", a, b, NULL);
}
static void waits_for_the_unmap(void)
{
    launch(other, "copy", a, b, unmap(queue, a, map(queue, a, CL_MAP_WRITE, SIZE)));
}

static void stages_through_a_mapped_buffer(void)
{
    int *pinned = map(queue, a, CL_MAP_READ | CL_MAP_WRITE, SIZE);
    assert_ok(clEnqueueWriteBuffer(queue, b, CL_FALSE, 0, SIZE, pinned, 0, NULL, NULL));
    fetch(queue, b, pinned, NULL);
    unmap(queue, a, pinned);
}

static void launch_on_mapped_svm(cl_svm_mem_flags flags, bool unmaps)
{
    void *shared = clSVMAlloc(context, flags, SIZE, 0);
    assert_ok(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, SIZE, 0, NULL, NULL));
    if (unmaps)
        assert_ok(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    set_by_pointer(queue, shared, NULL);
    free_svm(shared);
}

static void uses_mapped_coarse_svm(void)
{
    launch_on_mapped_svm(0, false);
}
static void uses_unmapped_coarse_svm(void)
{
    launch_on_mapped_svm(0, true);
}
static void uses_mapped_fine_svm(void)
{
    launch_on_mapped_svm(CL_MEM_SVM_FINE_GRAIN_BUFFER, false);
}

/* ---- Flags ---- */

static void writes_a_read_only_buffer(void)
{
    launch(queue, "copy", a, buffer_with(CL_MEM_READ_ONLY), NULL);
}
static void reads_a_write_only_buffer(void)
{
    launch(queue, "copy", buffer_with(CL_MEM_WRITE_ONLY), a, NULL);
}
static void counts_in_a_write_only_buffer(void)
{
    launch(queue, "count", buffer_with(CL_MEM_WRITE_ONLY), NULL, NULL);
}
static void writes_a_part_of_a_read_only_buffer(void)
{
    launch(queue, "set", part_of(buffer_with(CL_MEM_READ_ONLY), 0), NULL, NULL);
}
static void writes_read_only_svm(void)
{
    launch_on_mapped_svm(CL_MEM_READ_ONLY, true);
}
static void keeps_to_the_flags(void)
{
    launch(queue, "copy_by_variable", buffer_with(CL_MEM_READ_ONLY), buffer_with(CL_MEM_WRITE_ONLY), NULL);
}

static void sets_components(void)
{
    launch(queue, "set_components", a, buffer_with(CL_MEM_WRITE_ONLY), NULL);
}
static void adds_to_a_component(void)
{
    launch(queue, "add_to_component", buffer_with(CL_MEM_WRITE_ONLY), NULL, NULL);
}
static void swaps_components(void)
{
    launch(queue, "swap_components", buffer_with(CL_MEM_WRITE_ONLY), NULL, NULL);
}
static void copies_components(void)
{
    launch(queue, "copy_components", buffer_with(CL_MEM_WRITE_ONLY), NULL, NULL);
}
static void writes_through_an_integer(void)
{
    launch(queue, "set_by_integer", buffer_with(CL_MEM_READ_ONLY), NULL, NULL);
}
static void takes_only_bits_of_an_address(void)
{
    launch(queue, "copy_by_integer", buffer_with(CL_MEM_READ_ONLY), a, NULL);
}

static void transfers_against_kernel_flags(void)
{
    fill(queue, buffer_with(CL_MEM_READ_ONLY), NULL);
    fetch(queue, buffer_with(CL_MEM_WRITE_ONLY), host, NULL);
}

/* ---- Accesses that an argument switches off ---- */

static void launch_with_zero(const char *name, cl_mem first, cl_mem second)
{
    cl_kernel kernel = kernel_with(name, first, second);
    assert_ok(clSetKernelArg(kernel, 2, sizeof(int), &(int){0}));
    finish_launch(queue, kernel, 0, NULL);
}

static void may_read_a_write_only_buffer(void)
{
    launch_with_zero("blend", a, buffer_with(CL_MEM_WRITE_ONLY));
}
static void writes_a_read_only_buffer_in_any_mode(void)
{
    launch_with_zero("blend", a, buffer_with(CL_MEM_READ_ONLY));
}
static void may_write_what_is_read(void)
{
    launch_with_zero("choose", a, b);
    fetch(other, b, host, NULL);
}
static void may_write_what_is_mapped(void)
{
    map(queue, b, CL_MAP_READ, SIZE);
    launch_with_zero("choose", a, b);
}

/* ---- Leaks ---- */

static void leaks_a_buffer(void)
{
    assert_non_null(clCreateBuffer(context, 0, SIZE, NULL, NULL));
}
static void leaks_an_event(void)
{
    assert_ok(clEnqueueMarkerWithWaitList(queue, 0, NULL, &(cl_event){0}));
}
static void retains_once_too_often(void)
{
    assert_ok(clRetainProgram(program));
}
static void retains_and_releases(void)
{
    assert_ok(clRetainProgram(program));
    assert_ok(clReleaseProgram(program));
}
static void leaks_svm(void)
{
    assert_non_null(clSVMAlloc(context, 0, SIZE, 0));
}

static void frees_svm_in_a_queue(void)
{
    assert_ok(
        clEnqueueSVMFree(queue, 1, (void *[]){clSVMAlloc(context, 0, SIZE, 0)}, NULL, NULL, 0, NULL, NULL));
}

static void release_late(void)
{
    clReleaseContext(context);
}
static void releases_at_exit(void)
{
    assert_ok(clRetainContext(context));
    atexit(release_late);
}

static void releases_in_a_plug_in(void)
{
    assert_ok(clRetainContext(context));
    void *plug_in = dlopen(BUILD_FOLDER "/libtest_late_plug_in.so", RTLD_NOW);
    assert_non_null(plug_in);
    ((void (*)(void (*)(void)))dlsym(plug_in, "call_when_destroyed"))(release_late);
}

static void forks_with_live_objects(void)
{
    pid_t child = fork();
    if (child == 0)
        exit(EXIT_SUCCESS);
    assert_int_equal(waitpid(child, NULL, 0), child);
}

/* ---- For tests/command/weft alone ---- */

__attribute__((noinline)) static void read_part(size_t offset, void *into)
{
    assert_status(clEnqueueReadBuffer(queue, a, CL_TRUE, offset, SIZE, into, 0, NULL, NULL),
                  CL_INVALID_VALUE);
}

/* Three places: two rules that one line breaks, as an interpreter's would, and another caller. */
static void fails_behind_a_helper(void)
{
    for (volatile size_t offset = 0; offset < 4; offset++)
        read_part(offset, offset ? host : NULL);
    read_part(1, host);
}

static void reads_beside_two_writers(void)
{
    for (volatile int round = 0; round < 2; round++) {
        if (round)
            fill(queue, a, NULL);
        else
            launch(queue, "set", a, NULL, NULL);
        fetch(other, a, host, NULL);
        finish_all();
    }
}

static void never_ends(void)
{
    launch(queue, "set", b, NULL, NULL);
    launch(queue, "spin", a, NULL, NULL);
}

/* ---- The table ---- */

#define BUG(function, finding) {#function, function, finding}
#define CORRECT(function) {#function, function, NULL}
#define UNORDERED(later, earlier) \
    "error: api: " later " of 256 bytes that an earlier " earlier ", and nothing orders them\n"
#define READ_BESIDE_KERNEL UNORDERED("clEnqueueReadBuffer reads a buffer", "clEnqueueNDRangeKernel writes")
#define READ_BESIDE_FILL UNORDERED("clEnqueueReadBuffer reads a buffer", "clEnqueueFillBuffer writes")
#define IN_DOUBT                                                                         \
    "warning: api: clEnqueueNDRangeKernel writes a buffer of 256 bytes that an earlier " \
    "clEnqueueNDRangeKernel writes"
#define KERNEL_THAT "error: api: clEnqueueNDRangeKernel runs a kernel that "

static const struct scene {
    const char *name;
    void (*play)(void);
    const char *finding; /* a part of the only one, or NULL if there is none */
} scenes[] = {
    BUG(reads_past_the_end,
        "error: api: clEnqueueReadBuffer fails with CL_INVALID_VALUE: 256 bytes at offset 4"),
    CORRECT(reads_to_the_end),
    BUG(passes_a_wrong_size,
        "clSetKernelArg, with CL_INVALID_ARG_SIZE\n        called by passes_a_wrong_size at "),
    BUG(passes_a_pointer_for_a_value, "error: api: clSetKernelArgMemPointerINTEL fails"),
    BUG(finalizes_no_command_buffer, "error: api: clFinalizeCommandBufferKHR fails"),
    BUG(builds_wrong_source, "error: api: clBuildProgram fails with CL_BUILD_PROGRAM_FAILURE"),
    BUG(reads_what_the_host_may_not, "error: api: clEnqueueReadBuffer fails with CL_INVALID_OPERATION"),
    BUG(fails_in_a_tail_call, "with CL_INVALID_KERNEL\n        called by release_as_kernel at "),
    BUG(asks_an_unknown_query, "warning: api: clGetDeviceInfo fails"),
    CORRECT(looks_for_a_gpu),

    BUG(reads_out_of_order, READ_BESIDE_KERNEL),
    CORRECT(reads_after_an_event),
    CORRECT(reads_in_order),
    BUG(reads_on_another_queue, READ_BESIDE_FILL),
    BUG(only_flushes_and_sleeps, READ_BESIDE_FILL),
    CORRECT(finishes_first),
    BUG(finishes_the_wrong_queue, READ_BESIDE_FILL),
    CORRECT(waits_for_a_later_command),
    BUG(waits_for_an_unrelated_command, READ_BESIDE_FILL),
    CORRECT(blocks_in_order),
    BUG(blocks_out_of_order, READ_BESIDE_FILL),
    CORRECT(polls),
    CORRECT(hears_from_a_callback),
    CORRECT(hears_from_a_native_kernel),
    CORRECT(finishes_on_another_thread),
    CORRECT(has_a_barrier),
    BUG(has_a_barrier_for_something_else, READ_BESIDE_FILL),
    BUG(takes_a_marker_for_a_barrier, READ_BESIDE_FILL),
    CORRECT(waits_for_a_marker),
    CORRECT(has_a_chain_through_three_queues),
    BUG(opens_a_gate_too_soon, UNORDERED("clEnqueueFillBuffer writes a buffer", "clEnqueueReadBuffer reads")),
    CORRECT(opens_a_gate_after_finishing),
    CORRECT(cancels_a_command),
    CORRECT(has_a_semaphore),
    CORRECT(has_a_long_chain),

    BUG(two_kernels_write,
        "unordered: clEnqueueNDRangeKernel writes a buffer through argument 'out' of kernel 'copy'"),
    CORRECT(two_kernels_read),
    BUG(overwrites_an_input,
        UNORDERED("clEnqueueFillBuffer writes a buffer", "clEnqueueNDRangeKernel reads")),
    BUG(reads_the_output_of_a_helper, READ_BESIDE_KERNEL),
    CORRECT(reads_the_input_of_a_helper),
    BUG(reads_the_output_of_vstore, READ_BESIDE_KERNEL),
    CORRECT(reads_the_input_of_vload),
    BUG(reads_the_output_of_a_group_copy, READ_BESIDE_KERNEL),
    CORRECT(reads_the_input_of_a_group_copy),
    BUG(reads_the_output_of_unoptimized_code, READ_BESIDE_KERNEL),
    CORRECT(fills_an_unused_argument),
    BUG(reads_a_count, READ_BESIDE_KERNEL),
    CORRECT(counts_twice),
    BUG(fills_overlapping_parts,
        UNORDERED("clEnqueueFillBuffer writes a buffer", "clEnqueueFillBuffer writes")),
    CORRECT(fills_touching_parts),
    BUG(fills_a_sub_buffers_parent,
        UNORDERED("clEnqueueFillBuffer writes a buffer", "clEnqueueNDRangeKernel writes")),
    CORRECT(writes_two_sub_buffers),
    BUG(reads_into_one_array, UNORDERED("clEnqueueReadBuffer writes a range", "clEnqueueReadBuffer writes")),
    CORRECT(reads_into_two_arrays),
    BUG(writes_overlapping_columns, "error: api: clEnqueueWriteBufferRect writes a buffer"),
    CORRECT(writes_touching_columns),
    BUG(divides_by_global_offset, IN_DOUBT),
    BUG(divides_by_argument, IN_DOUBT),
    BUG(reads_an_image_elsewhere,
        UNORDERED("clEnqueueReadImage reads an image", "clEnqueueNDRangeKernel writes")),
    CORRECT(reads_an_image_in_order),
    BUG(reads_beside_a_command_buffer,
        UNORDERED("clEnqueueReadBuffer reads a buffer", "clEnqueueCommandBufferKHR writes")),
    CORRECT(reads_after_a_command_buffer),
    BUG(copies_svm_elsewhere, UNORDERED("clEnqueueSVMMemcpy reads a range", "clEnqueueNDRangeKernel writes")),
    CORRECT(copies_svm_in_order),
    CORRECT(reuses_an_address),
    CORRECT(reuses_freed_svm),
    BUG(releases_a_view_of_the_array,
        UNORDERED("clEnqueueReadBuffer writes a range", "clEnqueueReadBuffer writes")),
    BUG(sets_one_array_twice,
        "warning: api: clEnqueueNDRangeKernel writes the host's memory that an earlier"),
    CORRECT(sets_two_arrays),
    BUG(reads_tall_columns, "error: api: clEnqueueReadBufferRect writes a range of 4096 bytes"),

    BUG(reads_while_mapped_for_writing,
        "error: api: clEnqueueNDRangeKernel reads a buffer of 256 bytes while it is mapped for writing"),
    BUG(writes_while_mapped_for_reading,
        "error: api: clEnqueueNDRangeKernel writes a buffer of 256 bytes while it is mapped for reading"),
    CORRECT(reads_while_mapped_for_reading),
    CORRECT(launches_after_the_unmap),
    BUG(unmaps_one_of_two_maps,
        "error: api: clEnqueueFillBuffer writes a buffer of 256 bytes while it is mapped"),
    CORRECT(unmaps_all_of_many_maps),
    BUG(uses_a_sub_buffer_of_a_mapped_part,
        "writes a sub-buffer of 128 bytes while it is mapped for writing"),
    CORRECT(fills_beside_a_mapped_part),
    /* Which rule these two are seen to break depends on which command runs first. */
    BUG(maps_elsewhere, "error: api: clEnqueue"),
    BUG(does_not_wait_for_the_unmap, "error: api: clEnqueueNDRangeKernel reads a buffer of 256 bytes"),
    CORRECT(waits_for_the_unmap),
    CORRECT(stages_through_a_mapped_buffer),
    BUG(uses_mapped_coarse_svm, "writes an allocation of 256 bytes while it is mapped for writing"),
    CORRECT(uses_unmapped_coarse_svm),
    CORRECT(uses_mapped_fine_svm),

    BUG(writes_a_read_only_buffer, KERNEL_THAT "writes a buffer of 256 bytes that is CL_MEM_READ_ONLY"),
    BUG(reads_a_write_only_buffer, KERNEL_THAT "reads a buffer of 256 bytes that is CL_MEM_WRITE_ONLY"),
    BUG(counts_in_a_write_only_buffer, KERNEL_THAT "reads a buffer"),
    BUG(writes_a_part_of_a_read_only_buffer, KERNEL_THAT "writes a sub-buffer of 128 bytes"),
    BUG(writes_read_only_svm, KERNEL_THAT "writes an allocation"),
    CORRECT(keeps_to_the_flags),
    CORRECT(sets_components),
    BUG(adds_to_a_component, KERNEL_THAT "reads a buffer"),
    BUG(swaps_components, KERNEL_THAT "reads a buffer"),
    BUG(copies_components, KERNEL_THAT "reads a buffer"),
    BUG(writes_through_an_integer, KERNEL_THAT "writes a buffer"),
    CORRECT(takes_only_bits_of_an_address),
    CORRECT(transfers_against_kernel_flags),

    BUG(may_read_a_write_only_buffer, "warning: api: clEnqueueNDRangeKernel runs a kernel that reads"),
    BUG(writes_a_read_only_buffer_in_any_mode, KERNEL_THAT "writes a buffer"),
    BUG(may_write_what_is_read, "warning: api: clEnqueueReadBuffer reads a buffer"),
    BUG(may_write_what_is_mapped, "warning: api: clEnqueueNDRangeKernel writes a buffer of 256 bytes while"),

    BUG(leaks_a_buffer, "warning: api: clCreateBuffer makes a buffer that is never released"),
    BUG(leaks_an_event, "warning: api: clEnqueueMarkerWithWaitList makes an event that is never released"),
    BUG(retains_once_too_often,
        "warning: api: clCreateProgramWithSource makes a program that is never released"),
    CORRECT(retains_and_releases),
    BUG(leaks_svm, "warning: api: clSVMAlloc makes an allocation that is never freed"),
    CORRECT(frees_svm_in_a_queue),
    CORRECT(releases_at_exit),
    CORRECT(releases_in_a_plug_in),
    CORRECT(forks_with_live_objects),
};

static const struct scene unlisted[] = {CORRECT(fails_behind_a_helper), CORRECT(reads_beside_two_writers),
                                        CORRECT(never_ends)};

static void play(const struct scene *scene)
{
    open_device(NULL);
    other = make_queue(0);
    loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    program = build_program(source, NULL);
    a = buffer_with(0), b = buffer_with(0), c = buffer_with(0);
    scene->play();
    finish_all();
    while (next_event > events)
        assert_ok(clReleaseEvent(*--next_event));
    while (next_object > objects)
        assert_ok(clReleaseMemObject(*--next_object));
    assert_ok(clReleaseProgram(program));
    assert_ok(clReleaseCommandQueue(loose));
    assert_ok(clReleaseCommandQueue(other));
    close_device(NULL);
}

static const struct scene *current;

static void play_checked(void)
{
    setenv("WEFT_CHECK", "api", true);
    play(current);
}

static void test_scene(void **state)
{
    current = *state;
    char *printed = errors_of_child(play_checked);
    if (current->finding) {
        assert_contains(printed, current->finding);
        assert_contains(printed, "command_api_checks+0x");
        bool is_warning = strstr(printed, "warning: api");
        assert_contains(printed, is_warning ? "weft: 0 errors and 1 warning (0 repeated"
                                            : "weft: 1 error and 0 warnings (0 repeated");
    } else {
        assert_string_equal(printed, "");
    }
    free(printed);
}

int main(int count, char **names)
{
    struct CMUnitTest tests[COUNT_OF(scenes)];
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        tests[i] = (struct CMUnitTest){scenes[i].name, test_scene, .initial_state = (void *)&scenes[i]};
        for (int j = 1; j < count; j++)
            if (strcmp(names[j], scenes[i].name) == 0)
                play(&scenes[i]);
    }
    for (size_t i = 0; count > 1 && i < COUNT_OF(unlisted); i++)
        if (strcmp(names[1], unlisted[i].name) == 0)
            play(&unlisted[i]);
    return count > 1 ? EXIT_SUCCESS : cmocka_run_group_tests(tests, NULL, NULL);
}
