/* The properties that a buffer or an image is made with. */
#pragma once
#include "api/info.h"
#include "runtime/memory/memory.h"

struct memory_properties {
    const cl_mem_properties *list;
    size_t size; /* in bytes */
    bool has_device_address;
    cl_external_memory_handle_type_khr handle_type; /* 0 unless the memory is imported */
    int file;
    const cl_mem_properties *devices; /* in `list`, ending in 0; NULL for all */
};

cl_int read_memory_properties(cl_context context, const cl_mem_properties *list, bool is_buffer,
                              struct memory_properties *properties);

/* Checks that the flags, host_ptr and the properties name one source of contents at most. */
cl_int check_contents(cl_context context, const struct memory_properties *properties, cl_mem_flags flags,
                      const void *host_pointer);

/* memory_create, with the properties. It takes their file only if it succeeds. */
cl_int create_with_properties(struct memory_request request, const struct memory_properties *properties,
                              cl_mem *created);

cl_int info_external_handle_types(const struct info_request *request);
