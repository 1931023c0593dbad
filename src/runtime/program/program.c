/* The life of a program object. */
#include "runtime/program/program.h"
#include "runtime/program/startup.h"
#include "runtime/watch/leaks.h"
#include <stdlib.h>
#include <string.h>

static void destroy(struct object *object)
{
    cl_program program = (cl_program)object;
    for (cl_uint i = 0; i < program->device_count; i++)
        program_replace_build(program, &program->builds[i], (struct build){0});
    object_drop(&program->context->object);
    free(program->constants);
    free(program->text.data);
    free(program);
}

cl_program program_create(cl_context context, enum program_origin origin, const cl_device_id *devices,
                          cl_uint device_count)
{
    if (!devices) {
        devices = context->devices;
        device_count = context->device_count;
    }
    cl_program program = calloc(1, sizeof *program + device_count * (sizeof(struct build) + sizeof *devices));
    if (!program)
        return NULL;
    object_init(&program->object, OBJECT_PROGRAM, destroy);
    leaks_watch(&program->object, "a program");
    object_hold(&context->object);
    program->context = context;
    program->origin = origin;
    program->device_count = device_count;
    program->devices = (cl_device_id *)(program->builds + device_count);
    for (cl_uint i = 0; i < device_count; i++) {
        program->devices[i] = devices[i];
        program->builds[i].status = CL_BUILD_NONE;
    }
    return program;
}

struct build *program_slot_for(cl_program program, cl_device_id device)
{
    for (; object_is(device, OBJECT_DEVICE); device = device->parent)
        for (cl_uint i = 0; i < program->device_count; i++)
            if (program->devices[i] == device)
                return &program->builds[i];
    return NULL;
}

struct build *program_build_for(cl_program program, cl_device_id device)
{
    struct build *own = program_slot_for(program, device);
    if (!own || own->status != CL_BUILD_NONE || own->binary.size)
        return own;
    struct build *inherited = program_build_for(program, device->parent);
    return inherited ? inherited : own;
}

struct executable *program_any_executable(cl_program program)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->builds[i].executable)
            return program->builds[i].executable;
    return NULL;
}

void program_replace_build(cl_program program, struct build *slot, struct build build)
{
    short_lock_take(&program->lock);
    struct build old = *slot;
    *slot = build;
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->builds[i].executable == old.executable)
            old.executable = NULL;
    short_lock_release(&program->lock);
    if (old.executable)
        executable_retire(old.executable);
    free(old.options);
    free(old.log);
    if (old.binary.data != build.binary.data)
        free(old.binary.data);
}
