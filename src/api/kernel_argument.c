/* Entry points that set and describe a kernel's arguments. */
#include "api/kernel_argument.h"
#include "api/handles.h"
#include "api/info.h"
#include "runtime/core/queue.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/sampler.h"
#include <string.h>

/* One argument that is being set. */
struct slot {
    cl_context context;
    cl_uint index;
    const struct argument_info *info;
    void *bytes;
    struct binding *binding;
    bool is_of_kernel;
};

static struct slot slot_at(cl_context context, const struct arguments *arguments, cl_uint index)
{
    const struct argument_info *info = &arguments->infos[index];
    return (struct slot){context,
                         index,
                         info,
                         (char *)arguments->record + info->offset,
                         &arguments->bindings[index],
                         arguments->are_of_kernel};
}

static cl_int invalid_index(cl_context context, const struct arguments *arguments, cl_uint index)
{
    return FAIL(context, CL_INVALID_ARG_INDEX, "the kernel has %u arguments, so none has the index %u",
                arguments->count, index);
}

static cl_int store(const struct slot *slot, const void *bytes, size_t size, struct binding binding)
{
    memcpy(slot->bytes, bytes, size);
    binding.is_set = true;
    if (slot->is_of_kernel && binding.object != slot->binding->object) {
        object_hold_weakly(binding.object);
        object_drop_weakly(slot->binding->object);
    }
    *slot->binding = binding;
    return CL_SUCCESS;
}

static cl_int check_max_size(const struct slot *slot, size_t size)
{
    if (slot->info->max_size && size > slot->info->max_size)
        return FAIL(slot->context, CL_MAX_SIZE_RESTRICTION_EXCEEDED,
                    "%zu bytes exceed the MaxByteOffset of argument %u, %u", size, slot->index,
                    slot->info->max_size);
    return CL_SUCCESS;
}

static cl_int set_local(const struct slot *slot, size_t size, const void *value)
{
    if (value)
        return FAIL(slot->context, CL_INVALID_ARG_VALUE, "argument %u is local, so it takes no value",
                    slot->index);
    cl_int status = check_max_size(slot, size);
    if (status == CL_SUCCESS)
        *slot->binding = (struct binding){.size = size, .is_set = true};
    return status;
}

/* `owner` is the context of the object that was given. */
static cl_int check_owner(const struct slot *slot, cl_context owner)
{
    if (owner != slot->context)
        return FAIL(slot->context, CL_INVALID_CONTEXT,
                    "argument %u belongs to another context than the kernel", slot->index);
    return CL_SUCCESS;
}

struct memory_type {
    cl_mem_object_type type;
    const char *noun;
};

static struct memory_type wanted_type(const struct argument_info *info)
{
    if (info->kind == ARGUMENT_PIPE)
        return (struct memory_type){CL_MEM_OBJECT_PIPE, "a pipe"};
    if (info->kind != ARGUMENT_IMAGE)
        return (struct memory_type){CL_MEM_OBJECT_BUFFER, "a buffer"};
    switch (info->image_type & ~IMAGE_DEPTH) {
    case IMAGE_BUFFER:
        return (struct memory_type){CL_MEM_OBJECT_IMAGE1D_BUFFER, "a 1D image buffer"};
    case IMAGE_ARRAY:
        return (struct memory_type){CL_MEM_OBJECT_IMAGE1D_ARRAY, "a 1D image array"};
    case IMAGE_2D:
        return (struct memory_type){CL_MEM_OBJECT_IMAGE2D, "a 2D image"};
    case IMAGE_2D | IMAGE_ARRAY:
        return (struct memory_type){CL_MEM_OBJECT_IMAGE2D_ARRAY, "a 2D image array"};
    case IMAGE_3D:
        return (struct memory_type){CL_MEM_OBJECT_IMAGE3D, "a 3D image"};
    default:
        return (struct memory_type){CL_MEM_OBJECT_IMAGE1D, "a 1D image"};
    }
}

static cl_int check_memory_type(const struct slot *slot, cl_mem memory)
{
    const struct memory_type wanted = wanted_type(slot->info);
    bool needs_depth = slot->info->image_type & IMAGE_DEPTH;
    if (!object_is(memory, OBJECT_MEMORY) || memory->type != wanted.type ||
        (needs_depth && memory->image.channel_order != CL_DEPTH))
        return FAIL(slot->context, CL_INVALID_MEM_OBJECT, "argument %u must be %s%s", slot->index,
                    wanted.noun, needs_depth ? " of the order CL_DEPTH" : "");
    return check_owner(slot, memory->context);
}

static bool is_read_only(const struct argument_info *info)
{
    if (info->kind == ARGUMENT_IMAGE)
        return info->access == ACCESS_READ;
    return info->kind == ARGUMENT_CONSTANT || (info->qualifiers & QUALIFIER_CONST);
}

static cl_int set_memory(const struct slot *slot, cl_mem memory)
{
    const struct argument_info *info = slot->info;
    if (!memory && (info->kind == ARGUMENT_GLOBAL || info->kind == ARGUMENT_CONSTANT))
        return store(slot, &(uintptr_t){0}, sizeof(uintptr_t), (struct binding){0});
    cl_int status = FIRST_ERROR(check_memory_type(slot, memory), check_max_size(slot, memory->size));
    if (status != CL_SUCCESS)
        return status;
    struct binding binding = {
        .object = &memory->object, .start = (uintptr_t)memory->data, .size = memory->size};
    if ((memory->flags & WEFT_MEM_IMMUTABLE_EXT) && !is_read_only(info))
        return FAIL(slot->context, CL_INVALID_ARG_VALUE, "argument %u could write to immutable memory",
                    slot->index);
    if (info->kind != ARGUMENT_IMAGE)
        return store(slot, (const void *)&memory->data, sizeof memory->data, binding);
    if ((info->access == ACCESS_READ && memory->flags & CL_MEM_WRITE_ONLY) ||
        (info->access == ACCESS_WRITE && memory->flags & CL_MEM_READ_ONLY))
        return FAIL(slot->context, CL_INVALID_ARG_VALUE, "the image's flags forbid the access of argument %u",
                    slot->index);
    return store(slot, &memory->image, sizeof memory->image, binding);
}

static cl_int set_sampler(const struct slot *slot, cl_sampler sampler)
{
    if (!object_is(sampler, OBJECT_SAMPLER))
        return FAIL(slot->context, CL_INVALID_SAMPLER, "argument %u must be a sampler", slot->index);
    return FIRST_ERROR(check_owner(slot, sampler->context),
                       store(slot, &sampler->bits, sizeof sampler->bits, (struct binding){0}));
}

static cl_int set_queue(const struct slot *slot, cl_command_queue queue)
{
    if (!object_is(queue, OBJECT_QUEUE) || !(queue->flags & CL_QUEUE_ON_DEVICE))
        return FAIL(slot->context, CL_INVALID_DEVICE_QUEUE, "argument %u must be a queue on the device",
                    slot->index);
    return FIRST_ERROR(check_owner(slot, queue->context),
                       store(slot, (const void *)&queue, sizeof(cl_command_queue),
                             (struct binding){.object = &queue->object}));
}

/* Inline, since an entry point keeps its frame and so cannot jump here. */
__attribute__((always_inline)) inline cl_int argument_set(cl_context context,
                                                          const struct arguments *arguments, cl_uint index,
                                                          size_t size, const void *value)
{
    if (index >= arguments->count)
        return invalid_index(context, arguments, index);
    const struct slot slot = slot_at(context, arguments, index);
    uint32_t kind = slot.info->kind;
    if (kind == ARGUMENT_LOCAL)
        return set_local(&slot, size, value);

    size_t expected = kind == ARGUMENT_VALUE ? slot.info->size : sizeof(cl_mem);
    if (size != expected)
        return FAIL(context, CL_INVALID_ARG_SIZE, "argument %u has %zu bytes, not %zu", index, expected,
                    size);
    if (!value && kind == ARGUMENT_VALUE)
        return FAIL(context, CL_INVALID_ARG_VALUE, "argument %u needs a value", index);
    if (kind == ARGUMENT_VALUE)
        return store(&slot, value, size, (struct binding){0});

    void *handle = NULL;
    if (value)
        memcpy((void *)&handle, value, sizeof handle);
    if (kind == ARGUMENT_SAMPLER)
        return set_sampler(&slot, handle);
    return kind == ARGUMENT_QUEUE ? set_queue(&slot, handle) : set_memory(&slot, handle);
}

__attribute__((always_inline)) inline cl_int argument_set_pointer(cl_context context,
                                                                  const struct arguments *arguments,
                                                                  cl_uint index, const void *pointer)
{
    if (index >= arguments->count)
        return invalid_index(context, arguments, index);
    const struct slot slot = slot_at(context, arguments, index);
    if (slot.info->kind != ARGUMENT_GLOBAL && slot.info->kind != ARGUMENT_CONSTANT)
        return FAIL(context, CL_INVALID_ARG_VALUE, "argument %u is not a global or constant pointer", index);
    struct binding binding = {.size = pointer ? UNKNOWN_REACH : 0};
    struct allocation allocation;
    if (pointer && shared_memory_find(&context->shared_memory, pointer, &allocation))
        binding = (struct binding){.start = (uintptr_t)allocation.storage.data, .size = allocation.size};
    return store(&slot, (const void *)&pointer, sizeof pointer, binding);
}

cl_int exec_info_set(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    cl_context context = kernel->program->context;
    switch (name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    case WEFT_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
        if (size % sizeof(void *) || (size && !value))
            return FAIL(context, CL_INVALID_VALUE, "the value must be an array of pointers");
        kernel->has_indirect_access |= size != 0;
        return CL_SUCCESS;
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        if (size != sizeof(cl_bool) || !value)
            return FAIL(context, CL_INVALID_VALUE, "the value must be a cl_bool");
        kernel->has_indirect_access |= *(const cl_bool *)value != CL_FALSE;
        return CL_SUCCESS;
    default:
        return FAIL(context, CL_INVALID_VALUE, "0x%x names no execution info", name);
    }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return invalid_handle(OBJECT_KERNEL);
    return argument_set(kernel->program->context, &kernel->arguments, arg_index, arg_size, arg_value);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return invalid_handle(OBJECT_KERNEL);
    return argument_set_pointer(kernel->program->context, &kernel->arguments, arg_index, arg_value);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    return clSetKernelArgSVMPointer(kernel, arg_index, arg_value);
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_ulong arg_value)
{
    if (object_is(kernel, OBJECT_KERNEL) && arg_index < kernel->arguments.count &&
        kernel->arguments.infos[arg_index].kind != ARGUMENT_GLOBAL)
        return FAIL(kernel->program->context, CL_INVALID_ARG_INDEX, "argument %u is not a global pointer",
                    arg_index);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a device address is a host address. */
    return clSetKernelArgSVMPointer(kernel, arg_index, (const void *)arg_value);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                           const void *param_value)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return invalid_handle(OBJECT_KERNEL);
    return exec_info_set(kernel, param_name, param_value_size, param_value);
}

static cl_kernel_arg_address_qualifier address_qualifier(enum argument_kind kind)
{
    switch (kind) {
    case ARGUMENT_GLOBAL:
    case ARGUMENT_IMAGE:
        return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case ARGUMENT_CONSTANT:
        return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case ARGUMENT_LOCAL:
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    static const cl_kernel_arg_access_qualifier access_qualifiers[] = {
        [ACCESS_NONE] = CL_KERNEL_ARG_ACCESS_NONE,
        [ACCESS_READ] = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        [ACCESS_WRITE] = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        [ACCESS_READ_WRITE] = CL_KERNEL_ARG_ACCESS_READ_WRITE,
    };
    if (!object_is(kernel, OBJECT_KERNEL))
        return invalid_handle(OBJECT_KERNEL);
    const struct info_request request = {kernel->program->context, param_value_size, param_value,
                                         param_value_size_ret};
    if (arg_indx >= kernel->arguments.count)
        return invalid_index(request.context, &kernel->arguments, arg_indx);
    const struct argument_info *argument = &kernel->arguments.infos[arg_indx];
    const struct program_info *program = kernel->compiled->executable->info;
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return INFO(&request, cl_kernel_arg_address_qualifier, address_qualifier(argument->kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return INFO(&request, cl_kernel_arg_access_qualifier, access_qualifiers[argument->access]);
    case CL_KERNEL_ARG_TYPE_NAME:
        return info_string(&request, info_at(program, argument->type_name));
    case CL_KERNEL_ARG_TYPE_QUALIFIER: /* the QUALIFIER_* bits are those of the API */
        return INFO(&request, cl_kernel_arg_type_qualifier, argument->qualifiers);
    case CL_KERNEL_ARG_NAME:
        return info_string(&request, info_at(program, argument->name));
    default:
        return info_unknown(&request, param_name);
    }
}
