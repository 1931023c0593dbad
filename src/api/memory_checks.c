/* The rules that entry points of several kinds of memory share. */
#include "api/memory_checks.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/transfer.h"
#include <inttypes.h>

cl_int check_memory(cl_context context, cl_mem memory)
{
    if (!object_is(memory, OBJECT_MEMORY))
        return FAIL(context, CL_INVALID_MEM_OBJECT, "the handle is not a memory object");
    if (context && memory->context != context)
        return FAIL(context, CL_INVALID_CONTEXT, "the memory object belongs to another context");
    return CL_SUCCESS;
}

cl_int check_buffer(cl_context context, cl_mem buffer)
{
    if (object_is(buffer, OBJECT_MEMORY) && buffer->type != CL_MEM_OBJECT_BUFFER)
        return FAIL(buffer->context, CL_INVALID_MEM_OBJECT, "the memory object is not a buffer");
    return check_memory(context, buffer);
}

cl_int check_image(cl_context context, cl_mem image)
{
    if (object_is(image, OBJECT_MEMORY) && !memory_is_image(image))
        return FAIL(image->context, CL_INVALID_MEM_OBJECT, "the memory object is not an image");
    return check_memory(context, image);
}

cl_int check_allocation_size(cl_context context, size_t size)
{
    if (!size || size > machine()->max_allocation)
        return FAIL(context, CL_INVALID_BUFFER_SIZE, "the size, %zu, is not between 1 and %" PRIu64, size,
                    machine()->max_allocation);
    return CL_SUCCESS;
}

static bool has_several(cl_bitfield flags)
{
    return flags & (flags - 1);
}

cl_int check_memory_flags(cl_context context, cl_mem_flags flags)
{
    cl_mem_flags unknown = flags & ~(cl_mem_flags)(KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS |
                                                   HOST_POINTER_FLAGS | WEFT_MEM_IMMUTABLE_EXT);
    if (unknown)
        return FAIL(context, CL_INVALID_VALUE, "the memory flags 0x%" PRIx64 " are not valid here", unknown);
    if (has_several(flags & KERNEL_ACCESS_FLAGS))
        return FAIL(context, CL_INVALID_VALUE, "the flags name more than one kind of kernel access");
    if (has_several(flags & HOST_ACCESS_FLAGS))
        return FAIL(context, CL_INVALID_VALUE, "the flags name more than one kind of host access");
    if ((flags & CL_MEM_USE_HOST_PTR) && has_several(flags & HOST_POINTER_FLAGS))
        return FAIL(context, CL_INVALID_VALUE, "CL_MEM_USE_HOST_PTR excludes the other *_HOST_PTR flags");
    if ((flags & WEFT_MEM_IMMUTABLE_EXT) &&
        (flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)))
        return FAIL(context, CL_INVALID_VALUE, "the flags ask to write to immutable memory");
    return CL_SUCCESS;
}

cl_int check_host_pointer(cl_context context, cl_mem_flags flags, const void *host_pointer)
{
    bool is_needed = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (!is_needed && (flags & WEFT_MEM_IMMUTABLE_EXT))
        return FAIL(context, CL_INVALID_VALUE, "immutable memory needs its contents from host_ptr");
    if (is_needed && !host_pointer)
        return FAIL(context, CL_INVALID_HOST_PTR, "the flags ask for host_ptr, which is NULL");
    if (!is_needed && host_pointer)
        return FAIL(context, CL_INVALID_HOST_PTR,
                    "host_ptr needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

/* In both groups of access flags, a child may change only from the widest access or to the narrowest. */
static bool widens_access(cl_mem_flags parent, cl_mem_flags child)
{
    return parent && child && parent != child && parent != CL_MEM_READ_WRITE &&
           child != CL_MEM_HOST_NO_ACCESS;
}

cl_int inherit_memory_flags(cl_mem parent, cl_mem_flags *flags)
{
    static const cl_mem_flags groups[] = {KERNEL_ACCESS_FLAGS, HOST_ACCESS_FLAGS, HOST_POINTER_FLAGS};
    if (*flags & HOST_POINTER_FLAGS)
        return FAIL(parent->context, CL_INVALID_VALUE, "*_HOST_PTR flags are inherited and cannot be given");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (widens_access(parent->flags & groups[i], *flags & groups[i]))
            return FAIL(parent->context, CL_INVALID_VALUE, "the flags ask for access that the parent denies");
        if (!(*flags & groups[i]))
            *flags |= parent->flags & groups[i];
    }
    *flags |= parent->flags & WEFT_MEM_IMMUTABLE_EXT;
    return check_memory_flags(parent->context, *flags);
}

cl_int check_mutable(cl_mem memory)
{
    if (memory && (memory->flags & WEFT_MEM_IMMUTABLE_EXT))
        return FAIL(memory->context, CL_INVALID_OPERATION, "the memory object is immutable");
    return CL_SUCCESS;
}

cl_int check_host_access(cl_mem memory, cl_map_flags access)
{
    if ((access & CL_MAP_READ) && (memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)))
        return FAIL(memory->context, CL_INVALID_OPERATION, "the object's flags forbid the host to read it");
    if ((access & MAP_WRITE_FLAGS) && (memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)))
        return FAIL(memory->context, CL_INVALID_OPERATION, "the object's flags forbid the host to write it");
    return access & MAP_WRITE_FLAGS ? check_mutable(memory) : CL_SUCCESS;
}

cl_int check_map(cl_context context, cl_map_flags flags, size_t size)
{
    if (!size)
        return FAIL(context, CL_INVALID_VALUE, "the region to map is empty");
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION && (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)))
        return FAIL(context, CL_INVALID_VALUE, "the map flags 0x%" PRIx64 " are not valid", flags);
    return CL_SUCCESS;
}

cl_int check_migration_flags(cl_context context, cl_mem_migration_flags flags)
{
    if (flags & ~(cl_bitfield)(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        return FAIL(context, CL_INVALID_VALUE, "the migration flags 0x%" PRIx64 " are not valid", flags);
    return CL_SUCCESS;
}

cl_int check_fill_pattern(cl_context context, const void *pattern, size_t pattern_size, size_t start,
                          size_t size)
{
    if (!is_power_of_two(pattern_size) || pattern_size > MAX_PATTERN_SIZE)
        return FAIL(context, CL_INVALID_VALUE, "the pattern's size, %zu, is not a power of two up to %d",
                    pattern_size, MAX_PATTERN_SIZE);
    if ((start | size) & (pattern_size - 1))
        return FAIL(context, CL_INVALID_VALUE,
                    "a fill's start and size must be multiples of its pattern's size");
    return check_not_null(context, pattern, "the pattern");
}
