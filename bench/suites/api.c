/* The rest of the host API: arguments, queries, rectangles, images, SVM, graphs and the kinds of build. */
#include "support/harness.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 256, ITEMS = 4096, SIDE = 2048, BRANCHES = 8, LEVELS = 16, MANY_KERNELS = 200 };

static const char source[] = //
    "kernel void bump(global int *p) { p[get_global_id(0)] += 1; }\n"
    "kernel void sum(global int *p, int a, float b, int4 c) { *p = a + (int)b + c.w; }\n";
static const size_t origin[3];
static cl_program program;
static cl_kernel bump, sum;
static cl_mem counter;
static int pixels[SIDE][SIDE];

/* A number that no earlier run has used, in this process or another: it marks data and defeats caches. */
static int next_mark(void)
{
    static int mark;
    return mark = mark ? mark + 1 : getpid() % 1000 * 10000 + 1;
}

static int set_arguments(void)
{
    for (int i = 1; i <= 16 * BATCH; i++) {
        CHECK(clSetKernelArg(sum, 0, sizeof counter, &counter));
        CHECK(clSetKernelArg(sum, 1, sizeof i, &i));
        CHECK(clSetKernelArg(sum, 2, sizeof(float), &(float){2}));
        CHECK(clSetKernelArg(sum, 3, sizeof(cl_int4), &(cl_int4){.s = {0, 0, 0, 3}}));
    }
    launch(queue, sum, 1);
    expect(int_at(queue, counter, 0), 16 * BATCH + 5);
    return 4 * 16 * BATCH;
}

static int queries(void)
{
    for (int i = 0; i < BATCH; i++) {
        char name[256];
        size_t bytes, group_size;
        cl_uint argument_count;
        CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
        CHECK(clGetMemObjectInfo(counter, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
        CHECK(clGetKernelInfo(sum, CL_KERNEL_NUM_ARGS, sizeof argument_count, &argument_count, NULL));
        CHECK(clGetKernelWorkGroupInfo(sum, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group_size, &group_size,
                                       NULL));
        expect(bytes + argument_count, ITEMS * sizeof(int) + 4);
    }
    return 4 * BATCH;
}

/* Each round trip marks a square's last pixel, sends it through two objects, and reads it back. */
static int rectangles(size_t side)
{
    static cl_mem from, to;
    from = from ? from : zeroed_buffer(sizeof pixels);
    to = to ? to : zeroed_buffer(sizeof pixels);
    size_t region[3] = {side * sizeof(int), side, 1}, pitch = sizeof *pixels;
    int mark = pixels[side - 1][side - 1] = next_mark();
    CHECK(clEnqueueWriteBufferRect(queue, from, CL_TRUE, origin, origin, region, pitch, 0, pitch, 0, pixels,
                                   0, NULL, NULL));
    pixels[side - 1][side - 1] = 0;
    CHECK(
        clEnqueueCopyBufferRect(queue, from, to, origin, origin, region, pitch, 0, pitch, 0, 0, NULL, NULL));
    CHECK(clEnqueueReadBufferRect(queue, to, CL_TRUE, origin, origin, region, pitch, 0, pitch, 0, pixels, 0,
                                  NULL, NULL));
    expect(pixels[side - 1][side - 1], mark);
    return 1;
}

static cl_mem make_image(void)
{
    cl_int status;
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);
    check(status, "clCreateImage");
    return image;
}

static int images(size_t side)
{
    static cl_mem from, to;
    from = from ? from : make_image();
    to = to ? to : make_image();
    size_t region[3] = {side, side, 1};
    int mark = pixels[side - 1][side - 1] = next_mark();
    CHECK(
        clEnqueueWriteImage(queue, from, CL_TRUE, origin, region, sizeof *pixels, 0, pixels, 0, NULL, NULL));
    pixels[side - 1][side - 1] = 0;
    CHECK(clEnqueueFillImage(queue, to, (cl_uint[4]){1, 2, 3, 4}, origin, region, 0, NULL, NULL));
    CHECK(clEnqueueCopyImage(queue, from, to, origin, origin, region, 0, NULL, NULL));
    CHECK(clEnqueueReadImage(queue, to, CL_TRUE, origin, region, sizeof *pixels, 0, pixels, 0, NULL, NULL));
    expect(pixels[side - 1][side - 1], mark);
    return 1;
}

static int rectangles_32(void)
{
    return rectangles(32);
}
static int rectangles_2000(void)
{
    return rectangles(2000);
}
static int images_32(void)
{
    return images(32);
}
static int images_2000(void)
{
    return images(2000);
}

static int svm_round_trip(void)
{
    size_t bytes = ITEMS * sizeof(int);
    int mark = next_mark(), *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
    CHECK(clEnqueueSVMMemFill(queue, shared, &mark, sizeof mark, bytes, 0, NULL, NULL));
    CHECK(clSetKernelArgSVMPointer(bump, 0, shared));
    launch(queue, bump, ITEMS);
    CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, bytes, 0, NULL, NULL));
    expect(shared[ITEMS - 1], mark + 1);
    CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    CHECK(clFinish(queue));
    clSVMFree(context, shared);
    return 1;
}

/* Levels of independent launches, each of which waits for the whole level before it. */
static int out_of_order_graph(void)
{
    static cl_command_queue unordered;
    static cl_mem buffers[BRANCHES];
    static int bumps;
    cl_event events[LEVELS][BRANCHES];
    unordered = unordered ? unordered : open_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (int level = 0; level < LEVELS; level++, bumps++) {
        for (int i = 0; i < BRANCHES; i++) {
            buffers[i] = buffers[i] ? buffers[i] : zeroed_buffer(ITEMS * sizeof(int));
            CHECK(clSetKernelArg(bump, 0, sizeof(cl_mem), &buffers[i]));
            CHECK(clEnqueueNDRangeKernel(unordered, bump, 1, NULL, &(size_t){ITEMS}, NULL,
                                         level ? BRANCHES : 0, level ? events[level - 1] : NULL,
                                         &events[level][i]));
        }
    }
    CHECK(clFinish(unordered));
    for (int i = 0; i < LEVELS * BRANCHES; i++)
        CHECK(clReleaseEvent(events[i / BRANCHES][i % BRANCHES]));
    expect(int_at(queue, buffers[BRANCHES - 1], 0), bumps);
    return LEVELS * BRANCHES;
}

/* Runs a kernel that must store `mark`, and releases the program. */
static int first_result(cl_program built, const char *name, int mark)
{
    cl_kernel kernel = kernel_on(built, name, counter);
    launch(queue, kernel, 1);
    expect(int_at(queue, counter, 0), mark);
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(built));
    return 1;
}

static int compile_and_link(void)
{
    char options[32];
    int mark = next_mark();
    snprintf(options, sizeof options, "-DMARK=%d", mark);
    cl_program parts[] = {program_from("int mark(void) { return MARK; }"),
                          program_from("int mark(void); kernel void store(global int *p) { *p = mark(); }")};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        CHECK(clCompileProgram(parts[i], 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    cl_int status;
    cl_program linked = clLinkProgram(context, 0, NULL, "", COUNT_OF(parts), parts, NULL, NULL, &status);
    check(status, "clLinkProgram");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        CHECK(clReleaseProgram(parts[i]));
    return first_result(linked, "store", mark);
}

static int load_binary(void)
{
    static unsigned char *binary;
    static size_t size;
    if (!binary) {
        cl_program original = build("kernel void store(global int *p) { *p = 7; }", "");
        CHECK(clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        binary = malloc(size);
        CHECK(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    }
    cl_int status;
    cl_program loaded =
        clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, &status);
    check(status, "clCreateProgramWithBinary");
    CHECK(clBuildProgram(loaded, 0, NULL, "", NULL, NULL));
    return first_result(loaded, "store", 7);
}

static int one_of_200_kernels(void)
{
    char *text;
    size_t size;
    int mark = next_mark();
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < MANY_KERNELS; i++)
        fprintf(stream,
                "kernel void store%d(global int *p) { float sum = 0; int id = get_global_id(0);\n"
                "  for (int k = 0; k < id; k++) sum += sqrt((float)p[k + %d]);\n"
                "  p[id] = (int)sum + %d; }\n",
                i, i, mark + i);
    fclose(stream);
    cl_program built = build(text, "");
    free(text);
    return first_result(built, "store100", mark + 100);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        CASE(set_arguments),    CASE(queries),     CASE(rectangles_32),      CASE(rectangles_2000),
        CASE(images_32),        CASE(images_2000), CASE(svm_round_trip),     CASE(out_of_order_graph),
        CASE(compile_and_link), CASE(load_binary), CASE(one_of_200_kernels),
    };
    const struct bench_case *chosen = chosen_case(argc, argv, cases, COUNT_OF(cases));
    open_device();
    program = build(source, "");
    counter = zeroed_buffer(ITEMS * sizeof(int));
    bump = kernel_on(program, "bump", counter);
    sum = kernel_named(program, "sum");
    time_steadily(chosen);
}
