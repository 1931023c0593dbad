/* Entry points that build, compile and link programs. Each has finished by the time it returns. */
#include "api/handles.h"
#include "api/program.h"
#include "runtime/program/build.h"
#include "runtime/store/compiler_library.h"
#include "util/callee.h"
#include <stdlib.h>

struct notification {
    void (*function)(cl_program, void *);
    void *user_data;
};

static const struct {
    const char *verb;
    cl_int bad_options, failure, no_compiler;
} actions[] = {
    [ACTION_BUILD] = {"build", CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE, CL_COMPILER_NOT_AVAILABLE},
    [ACTION_COMPILE] = {"compile", CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE,
                        CL_COMPILER_NOT_AVAILABLE},
    [ACTION_LINK] = {"link", CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE, CL_LINKER_NOT_AVAILABLE},
};

static cl_int check_common(cl_context context, const struct build_order *order,
                           struct notification notification)
{
    if (!notification.function && notification.user_data)
        return FAIL(context, CL_INVALID_VALUE, "there is user data but no callback");
    cl_int status = check_device_list(context, order->devices, order->device_count);
    bool needs_compiler = !order->program || order->program->origin != ORIGIN_BINARY;
    if (status == CL_SUCCESS && needs_compiler && !compiler_is_available())
        return FAIL(context, actions[order->action].no_compiler,
                    "libweft-compiler.so is not beside the driver");
    for (cl_uint i = 0; status == CL_SUCCESS && order->program && i < order->device_count; i++)
        if (!program_slot_for(order->program, order->devices[i]))
            return FAIL(context, CL_INVALID_DEVICE, "device %u of the list is not one of the program's", i);
    return status;
}

static cl_int report_outcome(const struct build_order *order, enum build_status status)
{
    cl_context context = order->program->context;
    const char *verb = actions[order->action].verb;
    if (status == BUILD_OK)
        return CL_SUCCESS;
    if (status == BUILD_NO_MEMORY)
        return FAIL_NO_MEMORY(context);
    if (status == BUILD_BAD_OPTIONS)
        return FAIL(context, actions[order->action].bad_options,
                    "the options to %s are wrong: see the build log", verb);
    if (status == BUILD_BAD_INPUT && order->program->origin == ORIGIN_BINARY)
        return FAIL(context, CL_INVALID_BINARY, "the binary cannot be used: see the build log");
    return FAIL(context, actions[order->action].failure, "the program does not %s: see the build log", verb);
}

static cl_int carry_out(struct build_order *order, struct notification notification)
{
    cl_program program = order->program;
    if (!build_begin(program))
        return FAIL(program->context, CL_INVALID_OPERATION, "the program has kernels, or is being built");
    if (!order->options)
        order->options = "";
    cl_int status = report_outcome(order, build_run(order));
    if (notification.function)
        CALL_APPLICATION(notification.function, program, notification.user_data);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    struct build_order order = {ACTION_BUILD, program, device_list, num_devices, .options = options};
    const struct notification notification = {pfn_notify, user_data};
    cl_int status = check_common(program->context, &order, notification);
    if (status != CL_SUCCESS)
        return status;
    if (program->origin == ORIGIN_LINK)
        return FAIL(program->context, CL_INVALID_OPERATION, "a program that was linked cannot be built");
    return carry_out(&order, notification);
}

/* `role` names what the list holds. */
static cl_int check_programs(cl_context context, const char *role, const cl_program *programs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!object_is(programs[i], OBJECT_PROGRAM))
            return FAIL(context, CL_INVALID_PROGRAM, "%s %zu is not a program, or has been released", role,
                        i);
        if (programs[i]->context != context)
            return FAIL(context, CL_INVALID_CONTEXT, "%s %zu belongs to another context", role, i);
    }
    return CL_SUCCESS;
}

static cl_int name_headers(cl_context context, const cl_program *programs, const char **names, cl_uint count,
                           struct named_text *headers)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!names[i])
            return FAIL(context, CL_INVALID_VALUE, "header %u has no name", i);
        if (programs[i]->origin != ORIGIN_SOURCE)
            return FAIL(context, CL_INVALID_OPERATION, "header %u was not made from source", i);
        headers[i] = (struct named_text){names[i], programs[i]->text.data, programs[i]->text.size};
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers, const cl_program *input_headers,
                        const char **header_include_names, void (*pfn_notify)(cl_program, void *),
                        void *user_data)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    cl_context context = program->context;
    struct build_order order = {ACTION_COMPILE, program, device_list,
                                num_devices,    options, .header_count = num_input_headers};
    const struct notification notification = {pfn_notify, user_data};
    cl_int status = check_common(context, &order, notification);
    if (status != CL_SUCCESS)
        return status;
    if (!num_input_headers != !input_headers || !num_input_headers != !header_include_names)
        return FAIL(context, CL_INVALID_VALUE,
                    "the headers and their names must be NULL exactly if there are none");
    if (program->origin != ORIGIN_SOURCE && program->origin != ORIGIN_IL)
        return FAIL(context, CL_INVALID_OPERATION, "the program has neither source nor IL to compile");

    struct named_text *headers = calloc((size_t)num_input_headers + 1, sizeof *headers);
    if (!headers)
        return FAIL_NO_MEMORY(context);
    order.headers = headers;
    status =
        FIRST_ERROR(check_programs(context, "header", input_headers, num_input_headers),
                    name_headers(context, input_headers, header_include_names, num_input_headers, headers),
                    carry_out(&order, notification));
    free(headers);
    return status;
}

/* For each device, either all inputs or none must have something to link, and some device must. */
static cl_int check_inputs(cl_context context, const struct build_order *order)
{
    if (!order->input_count || !order->inputs)
        return FAIL(context, CL_INVALID_VALUE, "there are no programs to link");
    cl_int status = check_programs(context, "input", order->inputs, order->input_count);
    if (status != CL_SUCCESS)
        return status;
    const cl_device_id *devices = order->devices ? order->devices : context->devices;
    bool all_or_none = true, any = false;
    for (cl_uint device = 0; device < (order->devices ? order->device_count : context->device_count);
         device++) {
        size_t linkable = 0;
        for (size_t i = 0; i < order->input_count; i++)
            linkable += build_is_linkable(order->inputs[i], devices[device]);
        all_or_none &= !linkable || linkable == order->input_count;
        any |= linkable > 0;
    }
    if (!all_or_none || !any)
        return FAIL(context, CL_INVALID_OPERATION, "every input must be a compiled object or a library");
    return CL_SUCCESS;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs, const cl_program *input_programs,
                         void (*pfn_notify)(cl_program, void *), void *user_data, cl_int *errcode_ret)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return result_or_null(NULL, invalid_handle(OBJECT_CONTEXT), errcode_ret);
    struct build_order order = {ACTION_LINK,
                                NULL,
                                device_list,
                                num_devices,
                                options,
                                .inputs = input_programs,
                                .input_count = num_input_programs};
    const struct notification notification = {pfn_notify, user_data};
    cl_int status = FIRST_ERROR(check_common(context, &order, notification), check_inputs(context, &order));
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);
    order.program = program_create(context, ORIGIN_LINK, device_list, num_devices);
    if (!order.program)
        return result_or_null(NULL, FAIL_NO_MEMORY(context), errcode_ret);

    status = carry_out(&order, notification);
    if (errcode_ret)
        *errcode_ret = status;
    /* A program that failed to link is returned all the same, for its log. */
    if (status == CL_SUCCESS || status == CL_LINK_PROGRAM_FAILURE)
        return order.program;
    object_release(&order.program->object);
    return NULL;
}
