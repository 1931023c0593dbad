/* Takes a program from what it was made of to a binary and an executable, one device at a time. The disk
 * cache makes the devices after the first cheap. */
#include "runtime/program/build.h"
#include "runtime/objects/features.h"
#include "runtime/program/startup.h"
#include "runtime/store/binary.h"
#include "runtime/store/compile.h"
#include "runtime/watch/profile.h"
#include "runtime/watch/watch.h"
#include "util/settings.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool build_begin(cl_program program)
{
    short_lock_take(&program->lock);
    bool is_free = !program->is_building && !program->kernel_count;
    program->is_building |= is_free;
    short_lock_release(&program->lock);
    return is_free;
}

static bool is_linkable(const struct build *build)
{
    return build && build->type & (CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY);
}

bool build_is_linkable(cl_program program, cl_device_id device)
{
    short_lock_take(&program->lock);
    bool result = is_linkable(program_build_for(program, device));
    short_lock_release(&program->lock);
    return result;
}

/* Takes `more`. */
static void append_log(char **log, char *more)
{
    char *joined = NULL;
    if (*log && more && asprintf(&joined, "%s%s", *log, more) >= 0) {
        free(*log);
        *log = joined;
    }
    if (*log)
        free(more);
    else
        *log = more;
}

static enum build_status compile(const struct build_order *order, struct build_result *result)
{
    const struct compile_request request = {
        .source = {"program.cl", order->program->text.data, order->program->text.size},
        .options = order->options,
        .keeps_lines = settings()->symbols || settings()->report || kernel_checks(),
        .keeps_names = kernel_checks(),
        .headers = order->headers,
        .header_count = order->header_count,
        .extensions = DEVICE_EXTENSIONS_AND_FEATURES,
        .device_version = DEVICE_VERSION,
        .ignores_gpu_options = device_type() != CL_DEVICE_TYPE_CPU,
        .is_spirv = order->program->origin == ORIGIN_IL,
        .constants = order->program->constants,
        .constant_count = order->program->set_count,
    };
    return compile_source(&request, result);
}

/* A copy, since another thread may compile the input again. */
static struct blob copy_ir(cl_program input, cl_device_id device)
{
    struct binary binary;
    short_lock_take(&input->lock);
    const struct build *build = program_build_for(input, device);
    struct blob ir = build && !binary_read(&binary, build->binary) ? blob_copy(binary.ir) : (struct blob){0};
    short_lock_release(&input->lock);
    return ir;
}

static enum build_status link_inputs(const struct build_order *order, cl_device_id device,
                                     struct build_result *result)
{
    struct blob *inputs = calloc(order->input_count, sizeof *inputs);
    size_t count = 0;
    while (inputs && count < order->input_count &&
           (inputs[count] = copy_ir(order->inputs[count], device)).data)
        count++;
    enum build_status status = BUILD_NO_MEMORY;
    const struct link_request request = {inputs, count, order->options, device_type() != CL_DEVICE_TYPE_CPU};
    if (count == order->input_count)
        status = compile_link(&request, result);
    while (count)
        free(inputs[--count].data);
    free(inputs);
    return status;
}

/* Sets the build's binary, its type and its log. */
static enum build_status make_binary(const struct build_order *order, cl_device_id device,
                                     struct build *build)
{
    struct build_result result = {0};
    enum build_status status =
        order->action == ACTION_LINK ? link_inputs(order, device, &result) : compile(order, &result);
    build->log = result.log;
    if (status != BUILD_OK)
        return status;
    if (order->action == ACTION_COMPILE)
        build->type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    else
        build->type = result.is_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    build->binary = binary_pack(&(struct binary){.type = build->type, .ir = result.ir});
    free(result.ir.data);
    free(result.file_list.data);
    return build->binary.data ? BUILD_OK : BUILD_NO_MEMORY;
}

/* Whatever kind of binary the application gave becomes an executable one. */
static enum build_status adopt_binary(const struct build *given, struct build *build)
{
    struct binary binary;
    if (binary_read(&binary, given->binary))
        return BUILD_BAD_INPUT;
    binary.type = build->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    build->binary = binary_pack(&binary);
    return build->binary.data ? BUILD_OK : BUILD_NO_MEMORY;
}

/* `previous` is that of the device before. Program-scope variables belong to one device each. */
static enum build_status make_executable(struct build *build, struct executable *previous)
{
    struct binary binary;
    binary_read(&binary, build->binary);
    if (previous && !previous->info->variable_bytes &&
        digest_equals(previous->identity, digest_of(binary.ir.data, binary.ir.size))) {
        build->executable = previous;
        return BUILD_OK;
    }
    char *log = NULL;
    enum build_status status = executable_start(&binary, &build->executable, &log);
    append_log(&build->log, log);
    return status;
}

static enum build_status build_for_device(const struct build_order *order, cl_device_id device,
                                          struct executable **previous)
{
    cl_program program = order->program;
    struct build *slot = program_slot_for(program, device), build = {.options = strdup(order->options)};
    short_lock_take(&program->lock);
    slot->status = CL_BUILD_IN_PROGRESS;
    short_lock_release(&program->lock);

    bool has_binary = program->origin == ORIGIN_BINARY;
    enum build_status status = has_binary ? adopt_binary(slot, &build) : make_binary(order, device, &build);
    if (status == BUILD_OK && build.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        status = make_executable(&build, *previous);
    build.status = status == BUILD_OK ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (status != BUILD_OK) {
        free(build.binary.data);
        build.binary = has_binary ? slot->binary : (struct blob){0};
        build.type = has_binary ? slot->type : CL_PROGRAM_BINARY_TYPE_NONE;
    }
    *previous = build.executable;
    program_replace_build(program, slot, build);
    return status;
}

enum build_status build_run(const struct build_order *order)
{
    cl_program program = order->program;
    const cl_device_id *devices = order->devices ? order->devices : program->devices;
    cl_uint device_count = order->devices ? order->device_count : program->device_count;
    enum build_status first_failure = BUILD_OK;
    struct executable *previous = NULL;
    for (cl_uint i = 0; i < device_count; i++) {
        if (order->action == ACTION_LINK && !build_is_linkable(order->inputs[0], devices[i]))
            continue;
        uint64_t start = IS_WATCHED(profiles) ? clock_now() : 0;
        enum build_status status = build_for_device(order, devices[i], &previous);
        if (start)
            profile_record(RECORD_BUILD,
                           order->action == ACTION_LINK ? "linking programs" : "building programs", 0, start);
        if (first_failure == BUILD_OK)
            first_failure = status;
    }
    short_lock_take(&program->lock);
    program->is_building = false;
    short_lock_release(&program->lock);
    return first_failure;
}
