/* The rules that entry points of several kinds of memory share. */
#pragma once
#include "api/handles.h"
#include "runtime/memory/memory.h"

enum {
    KERNEL_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    MAP_WRITE_FLAGS = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION,
};

/* ---- Handles. With a NULL context, an object may belong to any. ---- */

cl_int check_memory(cl_context context, cl_mem memory);
cl_int check_buffer(cl_context context, cl_mem buffer);
cl_int check_image(cl_context context, cl_mem image);

/* ---- Creation ---- */

cl_int check_allocation_size(cl_context context, size_t size);
cl_int check_memory_flags(cl_context context, cl_mem_flags flags);
cl_int check_host_pointer(cl_context context, cl_mem_flags flags, const void *host_pointer);

/* Checks the flags of an object to be made from `parent`, and adds those that it inherits. */
cl_int inherit_memory_flags(cl_mem parent, cl_mem_flags *flags);

/* ---- Commands ---- */

/* NULL stands for memory that goes by pointer. */
cl_int check_mutable(cl_mem memory);

/* `access` is a set of CL_MAP_* flags, for a read or write as well as for a map. */
cl_int check_host_access(cl_mem memory, cl_map_flags access);

cl_int check_map(cl_context context, cl_map_flags flags, size_t size);
cl_int check_migration_flags(cl_context context, cl_mem_migration_flags flags);

/* `start` is the offset or the address of what is filled. */
cl_int check_fill_pattern(cl_context context, const void *pattern, size_t pattern_size, size_t start,
                          size_t size);
