/* Runs a random kernel's file on the driver.
 * usage: random_runner [FILE [MODULE.spv]]     With no file, it reads such lines, split by a tab.
 *
 * The host answers a kernel that has the buffers `bell` and `mail`: once bell[0] is not 0, it sets mail[1].
 */
#include "random/launch_file.h"
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MODULE = 1 << 22 };

static cl_kernel kernel;
static bool uses_sub_groups;

static cl_kernel build_module(const char *path)
{
    static char module[MAX_MODULE];
    FILE *stream = fopen(path, "r");
    assert_non_null(stream);
    size_t size = fread(module, 1, sizeof module, stream);
    fclose(stream);
    cl_int status;
    cl_program program = clCreateProgramWithIL(context, module, size, &status);
    assert_ok(status);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS)
        fail_msg("%s", build_log(program));
    cl_kernel made = make_kernel(program, "test");
    assert_ok(clReleaseProgram(program));
    return made;
}

static void open_kernel(struct launch_file *file, const char *module)
{
    const char *options = file->is_flushing ? "-cl-std=CL3.0 -w -cl-denorms-are-zero" : "-cl-std=CL3.0 -w";
    kernel = *module ? build_module(module) : build_kernel(file->source, options, "test");
    uses_sub_groups = strstr(file->source, "sub_group");
}

static void close_kernel(void)
{
    assert_ok(clReleaseKernel(kernel));
}

/* The oracle has to be told. */
static void print_sub_group_size(const struct range *range)
{
    size_t size, dimensions = range->global[2] ? 3 : range->global[1] ? 2 : 1;
    assert_ok(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                      dimensions * sizeof(size_t), range->local, sizeof size, &size, NULL));
    printf("sub-groups of %zu\n", size);
}

/* Returns the sub-buffer that it has made, if any. */
static cl_mem set_argument(const struct launch_file *file, const cl_mem *handles, cl_uint index)
{
    const struct passed *passed = &file->arguments[index];
    cl_mem part = NULL;
    cl_int status = CL_SUCCESS;
    if (passed->kind == PASS_ADDRESS) {
        assert_ok(clSetKernelArg(kernel, index, passed->bytes, &passed->buffer->data));
    } else if (passed->kind != PASS_BUFFER) {
        assert_ok(
            clSetKernelArg(kernel, index, passed->bytes, passed->kind == PASS_LOCAL ? NULL : &passed->bits));
    } else if (file->is_svm) {
        assert_ok(clSetKernelArgSVMPointer(kernel, index, passed->buffer->data + passed->bytes));
    } else {
        cl_mem whole = handles[passed->buffer - file->buffers];
        cl_buffer_region region = {passed->bytes, passed->buffer->bytes - passed->bytes};
        if (region.origin)
            part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        assert_ok(status);
        assert_ok(clSetKernelArg(kernel, index, sizeof(cl_mem), part ? &part : &whole));
    }
    return part;
}

static void answer_bell(const struct buffer *bell, const struct buffer *mail)
{
    cl_event end;
    assert_ok(clEnqueueMarkerWithWaitList(queue, 0, NULL, &end));
    assert_ok(clFlush(queue));
    for (cl_int status = CL_QUEUED; !*(atomic_uint *)bell->data && status > CL_COMPLETE; usleep(200))
        assert_ok(clGetEventInfo(end, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    ((atomic_uint *)mail->data)[1] = 1;
    assert_ok(clReleaseEvent(end));
}

static void run_on(struct launch_file *file, const cl_mem *handles)
{
    cl_mem parts[MAX_ARGUMENTS];
    for (cl_uint i = 0; i < file->argument_count; i++)
        parts[i] = set_argument(file, handles, i);
    if (uses_sub_groups && file->range.local[0])
        print_sub_group_size(&file->range);
    assert_ok(enqueue_range(kernel, file->range));
    if (find_buffer(file, "bell"))
        answer_bell(find_buffer(file, "bell"), find_buffer(file, "mail"));
    assert_ok(clFinish(queue));
    for (size_t i = 0; i < file->argument_count; i++)
        if (parts[i])
            assert_ok(clReleaseMemObject(parts[i]));
}

static void launch_on_buffers(struct launch_file *file)
{
    cl_mem handles[MAX_BUFFERS];
    cl_mem_flags placement = file->is_allocated ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR;
    reset_buffers(file);
    for (size_t i = 0; i < file->buffer_count; i++) {
        cl_int status;
        handles[i] =
            clCreateBuffer(context, placement, file->buffers[i].bytes, file->buffers[i].data, &status);
        assert_ok(status);
    }
    run_on(file, handles);
    for (size_t i = 0; i < file->buffer_count; i++) {
        read_buffer(handles[i], file->buffers[i].bytes, file->buffers[i].data);
        assert_ok(clReleaseMemObject(handles[i]));
    }
}

static void launch_on_pointers(struct launch_file *file)
{
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    size_t count = file->is_allocated ? file->buffer_count : 0;
    char *homes[MAX_BUFFERS], *allocations[MAX_BUFFERS];
    for (size_t i = 0; i < count; i++) {
        homes[i] = file->buffers[i].data;
        allocations[i] = file->buffers[i].data = clSVMAlloc(context, flags, file->buffers[i].bytes, 0);
    }
    if (count)
        assert_ok(
            clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, count * sizeof(void *), allocations));
    reset_buffers(file);
    run_on(file, NULL);
    for (size_t i = 0; i < count; i++) {
        file->buffers[i].data = memcpy(homes[i], allocations[i], file->buffers[i].bytes);
        clSVMFree(context, allocations[i]);
    }
}

static void launch(struct launch_file *file)
{
    (file->is_svm ? launch_on_pointers : launch_on_buffers)(file);
}

int main(int argc, char **argv)
{
    open_device(NULL);
    serve_files(&(struct executor){open_kernel, launch, close_kernel}, argc, argv);
    return close_device(NULL);
}
