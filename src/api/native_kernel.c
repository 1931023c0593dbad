/* Native kernels: host functions that take their turn in a queue. */
#include "api/submit.h"
#include "runtime/core/error.h"
#include "runtime/memory/memory.h"
#include "runtime/objects/unset.h"
#include "util/callee.h"
#include <string.h>

struct native_kernel {
    struct command command;
    void (*function)(void *);
    void *arguments; /* NULL, or a copy that follows the buffers */
    cl_uint buffer_count;
    cl_mem buffers[]; /* held */
};

static cl_int run(struct command *command, struct execution *execution)
{
    (void)execution;
    const struct native_kernel *native = (struct native_kernel *)command;
    CALL_APPLICATION(native->function, native->arguments);
    for (cl_uint i = 0; i < native->buffer_count; i++)
        if (native->buffers[i]) {
            const struct box bytes = box_of_bytes(native->buffers[i]->data, native->buffers[i]->size);
            unset_note_write(&bytes);
        }
    return CL_SUCCESS;
}

static void destroy(struct command *command)
{
    const struct native_kernel *native = (struct native_kernel *)command;
    for (cl_uint i = 0; i < native->buffer_count; i++)
        if (native->buffers[i])
            object_drop(&native->buffers[i]->object);
}

static const struct command_ops native_ops = {.run = run, .destroy = destroy, .calls_application = true};

/* The application's arguments, and the places in them where buffers are to become pointers. */
struct native_arguments {
    const char *bytes;
    size_t size;
    cl_uint buffer_count;
    const cl_mem *buffers;
    const void **places;
};

static cl_int check_arguments(cl_context context, const struct native_arguments *arguments)
{
    if (!arguments->bytes != !arguments->size)
        return FAIL(context, CL_INVALID_VALUE, "args must be NULL exactly if cb_args is 0");
    if (!arguments->buffer_count != !arguments->buffers || !arguments->buffer_count != !arguments->places)
        return FAIL(context, CL_INVALID_VALUE,
                    "mem_list and args_mem_loc must be NULL exactly if there is no buffer");
    for (cl_uint i = 0; i < arguments->buffer_count; i++) {
        cl_mem buffer = arguments->buffers[i];
        size_t offset = (uintptr_t)arguments->places[i] - (uintptr_t)arguments->bytes;
        if (arguments->size < sizeof(void *) || offset > arguments->size - sizeof(void *))
            return FAIL(context, CL_INVALID_VALUE, "args_mem_loc[%u] does not point into args", i);
        if (buffer && (!object_is(buffer, OBJECT_MEMORY) || buffer->type != CL_MEM_OBJECT_BUFFER))
            return FAIL(context, CL_INVALID_MEM_OBJECT, "mem_list[%u] is not a buffer", i);
    }
    return CL_SUCCESS;
}

static struct command *create(void (*function)(void *), const struct native_arguments *arguments)
{
    size_t head = round_up(sizeof(struct native_kernel) + arguments->buffer_count * sizeof(cl_mem),
                           DEVICE_MEMORY_ALIGNMENT);
    struct native_kernel *native = NULL;
    if (head + arguments->size <= UINT32_MAX && arguments->size <= UINT32_MAX)
        native = command_create(&native_ops, CL_COMMAND_NATIVE_KERNEL, head + arguments->size);
    if (!native)
        return NULL;
    char *copy = (char *)native + head;
    native->function = function;
    native->arguments = arguments->bytes ? memcpy(copy, arguments->bytes, arguments->size) : NULL;
    native->buffer_count = arguments->buffer_count;
    for (cl_uint i = 0; i < arguments->buffer_count; i++) {
        cl_mem buffer = native->buffers[i] = arguments->buffers[i];
        uintptr_t address = buffer ? (uintptr_t)buffer->data : 0;
        memcpy(copy + ((const char *)arguments->places[i] - arguments->bytes), &address, sizeof address);
        if (buffer) {
            object_hold(&buffer->object);
            memory_begin_use(buffer);
        }
    }
    return &native->command;
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void (*user_func)(void *), void *args,
                             size_t cb_args, cl_uint num_mem_objects, const cl_mem *mem_list,
                             const void **args_mem_loc, cl_uint num_events_in_wait_list,
                             const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    const struct native_arguments arguments = {args, cb_args, num_mem_objects, mem_list, args_mem_loc};
    cl_int status = submission_check(&to);
    if (status != CL_SUCCESS)
        return status;
    if (!user_func)
        return FAIL(command_queue->context, CL_INVALID_VALUE, "the function is NULL");
    status = check_arguments(command_queue->context, &arguments);
    return status == CL_SUCCESS ? submit(&to, create(user_func, &arguments)) : status;
}
