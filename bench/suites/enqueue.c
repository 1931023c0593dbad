/* Times kernels that enqueue kernels: a whole algorithm, or each link of a chain. */
#include "support/harness.h"

enum { SORTED = 1 << 18, SIDE = 1024, LINKS = 100000 };

static const char source[] = //
    "#define LAUNCH(range, block) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, range, "
    "block)\n"
    "void sort_part(global int *v, int count) {\n"
    "  if (count <= 32) {\n"
    "    for (int i = 1, j; i < count; i++) {\n"
    "      int x = v[i];\n"
    "      for (j = i; j > 0 && v[j - 1] > x; j--) v[j] = v[j - 1];\n"
    "      v[j] = x; }\n"
    "    return; }\n"
    "  int pivot = v[count / 2], low = 0, high = count - 1;\n"
    "  while (low <= high) {\n"
    "    while (v[low] < pivot) low++;\n"
    "    while (v[high] > pivot) high--;\n"
    "    if (low <= high) { int x = v[low]; v[low++] = v[high]; v[high--] = x; } }\n"
    "  LAUNCH(ndrange_1D(1), ^{ sort_part(v, high + 1); });\n"
    "  LAUNCH(ndrange_1D(1), ^{ sort_part(v + low, count - low); }); }\n"
    "kernel void quicksort(global int *v, int count) { sort_part(v, count); }\n"
    /* A square whose nearest and farthest corners agree about the disc is filled whole; others split in four.
     */
    "bool inside(int x, int y, int side) { return x * x + y * y < side * side; }\n"
    "void split(global int *pixels, int side, int left, int top, int size) {\n"
    "  int x = left + (int)get_global_id(0) % 2 * size, y = top + (int)get_global_id(0) / 2 * size;\n"
    "  bool near = inside(x, y, side), far = inside(x + size - 1, y + size - 1, side);\n"
    "  size_t square[2] = {size, size};\n"
    "  if (near == far) LAUNCH(ndrange_2D(square), ^{\n"
    "    pixels[(y + get_global_id(1)) * side + x + get_global_id(0)] = near; });\n"
    "  else LAUNCH(ndrange_1D(4), ^{ split(pixels, side, x, y, size / 2); }); }\n"
    "kernel void subdivide(global int *pixels, int side) {\n"
    "  LAUNCH(ndrange_1D(4), ^{ split(pixels, side, 0, 0, side / 2); }); }\n"
    "void next(global int *count, int left) { ++*count; if (left) LAUNCH(ndrange_1D(1), ^{ next(count, left "
    "- 1); }); }\n"
    "kernel void chain(global int *count, int links) { *count = -1; next(count, links); }\n";

static cl_program program;
static cl_mem buffer;
static int values[SIDE * SIDE];

/* Runs a kernel on the first `count` values. */
static void run(const char *name, int argument, size_t count)
{
    static cl_kernel kernel;
    kernel = kernel ? kernel : kernel_on(program, name, buffer);
    CHECK(clSetKernelArg(kernel, 1, sizeof argument, &argument));
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, count * sizeof(int), values, 0, NULL, NULL));
    launch(queue, kernel, 1);
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(int), values, 0, NULL, NULL));
}

static int quicksort(void)
{
    for (unsigned i = 0, value = 0; i < SORTED; i++, value = (value * 1664525 + 1013904223) % SORTED)
        values[i] = (int)value; /* a full period, so every value once */
    run("quicksort", SORTED, SORTED);
    for (int i = 0; i < SORTED; i++)
        expect(values[i], i);
    return 1;
}

static int subdivision(void)
{
    for (int i = 0; i < SIDE * SIDE; i += SIDE - 1)
        values[i] = -1;
    run("subdivide", SIDE, (size_t)SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i += SIDE - 1)
        expect(values[i], i % SIDE * (i % SIDE) + i / SIDE * (i / SIDE) < SIDE * SIDE);
    return 1;
}

static int chain_100k(void)
{
    run("chain", LINKS, 1);
    expect(values[0], LINKS);
    return LINKS;
}

static void open_device_queue(void)
{
    cl_int status;
    cl_uint size;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof size, &size, NULL));
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                              CL_QUEUE_SIZE, size, 0};
    clCreateCommandQueueWithProperties(context, device, properties, &status);
    check(status, "creating a queue on the device");
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {CASE(quicksort), CASE(subdivision), CASE(chain_100k)};
    const struct bench_case *chosen = chosen_case(argc, argv, cases, COUNT_OF(cases));
    open_device();
    open_device_queue();
    program = build(source, "-cl-std=CL2.0");
    buffer = buffer_of(sizeof values);
    time_steadily(chosen);
}
