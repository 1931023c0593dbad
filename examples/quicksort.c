/* Sorts a million numbers with one launch from the host. Each kernel partitions its part of the array and
 * enqueues a kernel for each side. */
#include "common.h"

enum { COUNT = 1000000 };

static const char source[] = //
    "void sort_part(global int *values, int count)\n"
    "{\n"
    "    int pivot = values[count / 2], low = 0, high = count - 1;\n"
    "    while (low <= high) {\n"
    "        while (values[low] < pivot) low++;\n"
    "        while (values[high] > pivot) high--;\n"
    "        if (low > high) break;\n"
    "        int swapped = values[low];\n"
    "        values[low++] = values[high];\n"
    "        values[high--] = swapped;\n"
    "    }\n"
    "    queue_t queue = get_default_queue();\n"
    "    if (high > 0)\n"
    "        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),\n"
    "                       ^{ sort_part(values, high + 1); });\n"
    "    if (low < count - 1)\n"
    "        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),\n"
    "                       ^{ sort_part(values + low, count - low); });\n"
    "}\n"
    "kernel void sort(global int *values, int count) { sort_part(values, count); }\n";

static int values[COUNT];

static void sort(struct session session)
{
    cl_int status;
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue device_queue =
        clCreateCommandQueueWithProperties(session.context, session.device, properties, &status);
    check(status, "create a queue on the device");
    cl_kernel kernel = kernel_from_source(session, source, "-cl-std=CL3.0", "sort");
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
    check(status, "create a buffer");
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "set the array");
    check(clSetKernelArg(kernel, 1, sizeof(int), &(int){COUNT}), "set the count");
    check(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL),
          "launch");

    /* The launch is complete only when all its descendants are. */
    check(clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL),
          "read the result");
    check(clReleaseMemObject(buffer) | clReleaseKernel(kernel) | clReleaseCommandQueue(device_queue),
          "release");
}

int main(void)
{
    for (int i = 0; i < COUNT; i++)
        values[i] = (int)(i * 7919L * 104729 % COUNT); /* every number below COUNT, shuffled */
    struct session session = open_session();
    sort(session);
    close_session(session);
    for (int i = 0; i < COUNT; i++)
        check(values[i] != i, "sort");
    printf("Sorted %d numbers.\n", COUNT);
}
