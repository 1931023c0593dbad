/* Entry points that create and release programs. */
#include "api/program.h"
#include "api/handles.h"
#include "runtime/program/program.h"
#include "runtime/store/compile.h"
#include "runtime/store/compiler_library.h"
#include <stdlib.h>
#include <string.h>

cl_int check_device_list(cl_context context, const cl_device_id *devices, cl_uint count)
{
    cl_int status =
        check_list(context, CL_INVALID_VALUE, "the list of devices", count, (const void *)devices);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        if (!context_has_device(context, devices[i]))
            status = FAIL(context, CL_INVALID_DEVICE, "device %u of the list is not one of the context's", i);
    return status;
}

/* Takes the text. */
static cl_program create_from_text(cl_context context, enum program_origin origin, struct blob text,
                                   cl_int *errcode_ret)
{
    cl_program program = text.data ? program_create(context, origin, NULL, 0) : NULL;
    if (!program) {
        free(text.data);
        return result_or_null(NULL, FAIL_NO_MEMORY(context), errcode_ret);
    }
    program->text = text;
    return result_or_null(program, CL_SUCCESS, errcode_ret);
}

static cl_int check_strings(cl_context context, cl_uint count, const char **strings)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    if (!count || !strings)
        return FAIL(context, CL_INVALID_VALUE, "a program needs at least one string of source");
    for (cl_uint i = 0; i < count; i++)
        if (!strings[i])
            return FAIL(context, CL_INVALID_VALUE, "string %u of the source is NULL", i);
    return CL_SUCCESS;
}

/* Applications often give the size of the array that holds a string. */
static size_t string_length(const char **strings, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? strnlen(strings[index], lengths[index]) : strlen(strings[index]);
}

static struct blob join_strings(cl_uint count, const char **strings, const size_t *lengths)
{
    size_t size = 0;
    for (cl_uint i = 0; i < count; i++)
        size += string_length(strings, lengths, i);
    char *text = malloc(size + 1), *end = text;
    if (!text)
        return (struct blob){0};
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], string_length(strings, lengths, i));
    *end = '\0';
    return (struct blob){text, size};
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    cl_int status = check_strings(context, count, strings);
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);
    return create_from_text(context, ORIGIN_SOURCE, join_strings(count, strings, lengths), errcode_ret);
}

static cl_int list_constants(cl_context context, struct blob il, struct blob *constants)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    if (!il.data || !il.size)
        return FAIL(context, CL_INVALID_VALUE, "the IL is empty");
    if (!compiler_is_available())
        return CL_SUCCESS; /* building will say so */
    char *log = NULL;
    enum build_status listed = compile_list_constants(il, constants, &log);
    cl_int status = CL_SUCCESS;
    if (listed == BUILD_NO_MEMORY)
        status = FAIL_NO_MEMORY(context);
    else if (listed != BUILD_OK)
        status = FAIL(context, CL_INVALID_VALUE, "the IL is not well-formed SPIR-V: %s", log ? log : "");
    free(log);
    return status;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    struct blob module = {(void *)il, length}, constants = {0};
    cl_int status = list_constants(context, module, &constants);
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);
    cl_program program = create_from_text(context, ORIGIN_IL, blob_copy(module), errcode_ret);
    if (!program) {
        free(constants.data);
        return NULL;
    }
    program->constants = constants.data;
    program->constant_count = constants.size / sizeof *program->constants;
    return program;
}

cl_program clCreateProgramWithILKHR(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    return clCreateProgramWithIL(context, il, length, errcode_ret);
}

/* Needs the program's lock. */
static cl_int set_constant(cl_program program, cl_uint id, size_t size, const void *value)
{
    size_t index = 0;
    while (index < program->constant_count && program->constants[index].id != id)
        index++;
    if (index == program->constant_count)
        return CL_INVALID_SPEC_ID;
    struct specialization_constant constant = program->constants[index];
    if (!value || size != constant.size || size > sizeof constant.value || program->is_building)
        return CL_INVALID_VALUE;
    memcpy(&constant.value, value, size);
    if (index >= program->set_count) {
        program->constants[index] = program->constants[program->set_count];
        index = program->set_count++;
    }
    program->constants[index] = constant;
    return CL_SUCCESS;
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    if (program->origin != ORIGIN_IL)
        return FAIL(program->context, CL_INVALID_PROGRAM, "the program was not made from IL");
    if (!compiler_is_available())
        return FAIL(program->context, CL_COMPILER_NOT_AVAILABLE,
                    "libweft-compiler.so is not beside the driver");
    short_lock_take(&program->lock);
    cl_int status = set_constant(program, spec_id, spec_size, spec_value);
    short_lock_release(&program->lock);
    if (status == CL_INVALID_SPEC_ID)
        return FAIL(program->context, status, "the IL has no specialization constant %u", spec_id);
    if (status == CL_INVALID_VALUE)
        return FAIL(program->context, status,
                    "constant %u needs a value of its own size, and no build under way", spec_id);
    return status;
}

static cl_int check_required_devices(cl_context context, const cl_device_id *devices, cl_uint count)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    if (!count)
        return FAIL(context, CL_INVALID_VALUE, "the list of devices is empty");
    return check_device_list(context, devices, count);
}

static cl_int load_binary(cl_program program, cl_uint index, struct blob bytes)
{
    if (!bytes.data || !bytes.size)
        return FAIL(program->context, CL_INVALID_VALUE, "binary %u is empty", index);
    struct binary binary;
    const char *fault = binary_read(&binary, bytes);
    if (fault)
        return FAIL(program->context, CL_INVALID_BINARY, "binary %u cannot be used: %s", index, fault);
    struct build *build = &program->builds[index];
    build->type = binary.type;
    build->binary = blob_copy(bytes);
    return build->binary.data ? CL_SUCCESS : FAIL_NO_MEMORY(program->context);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *binary_status, cl_int *errcode_ret)
{
    cl_int status = check_required_devices(context, device_list, num_devices);
    if (status == CL_SUCCESS && (!lengths || !binaries))
        status = FAIL(context, CL_INVALID_VALUE, "the binaries or their lengths are NULL");
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);
    cl_program program = program_create(context, ORIGIN_BINARY, device_list, num_devices);
    if (!program)
        return result_or_null(NULL, FAIL_NO_MEMORY(context), errcode_ret);
    for (cl_uint i = 0; i < num_devices; i++) {
        cl_int loaded = load_binary(program, i, (struct blob){(void *)binaries[i], lengths[i]});
        if (binary_status)
            binary_status[i] = loaded;
        if (status == CL_SUCCESS)
            status = loaded;
    }
    if (status != CL_SUCCESS)
        object_release(&program->object);
    return result_or_null(program, status, errcode_ret);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list, const char *kernel_names,
                                             cl_int *errcode_ret)
{
    (void)kernel_names;
    cl_int status = FIRST_ERROR(check_required_devices(context, device_list, num_devices),
                                FAIL(context, CL_INVALID_VALUE, "the device has no built-in kernels"));
    return result_or_null(NULL, status, errcode_ret);
}

cl_int clRetainProgram(cl_program program)
{
    return retain_handle(program, OBJECT_PROGRAM);
}

cl_int clReleaseProgram(cl_program program)
{
    return release_handle(program, OBJECT_PROGRAM);
}

/* This belongs to OpenCL 2.2's initialization and clean-up kernels, which a later device must not claim. */
cl_int clSetProgramReleaseCallback(cl_program program, void (*pfn_notify)(cl_program, void *),
                                   void *user_data)
{
    (void)pfn_notify, (void)user_data;
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    return FAIL(program->context, CL_INVALID_OPERATION,
                "only OpenCL 2.2 devices call back when a program is released");
}

/* Unloading is a hint, and the compiler may yet be needed to tune a kernel. */
cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return object_is(platform, OBJECT_PLATFORM) ? CL_SUCCESS : invalid_handle(OBJECT_PLATFORM);
}
