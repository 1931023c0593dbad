/* The entry points of cl_khr_command_buffer and the extensions that build on it. They have names of our own,
 * because the packaged headers declare older revisions of them. */
#pragma once
#include "weft/opencl.h"

/* As CL_API_ENTRY does, for runtime/watch/call_site.c. */
#define KEEPS_FRAME __attribute__((disable_tail_calls))

/* Checks that there are some, on the host and of one context: `context`, unless that is NULL. */
cl_int check_queues(cl_context context, cl_uint count, const cl_command_queue *queues);

KEEPS_FRAME cl_command_buffer_khr create_command_buffer(cl_uint queue_count, const cl_command_queue *queues,
                                                        const cl_properties *properties, cl_int *errcode_ret);
KEEPS_FRAME cl_int retain_command_buffer(cl_command_buffer_khr buffer);
KEEPS_FRAME cl_int release_command_buffer(cl_command_buffer_khr buffer);
KEEPS_FRAME cl_int finalize_command_buffer(cl_command_buffer_khr buffer);
KEEPS_FRAME cl_int enqueue_command_buffer(cl_uint queue_count, cl_command_queue *queues,
                                          cl_command_buffer_khr buffer, cl_uint wait_count,
                                          const cl_event *wait_list, cl_event *event);
KEEPS_FRAME cl_int get_command_buffer_info(cl_command_buffer_khr buffer, cl_uint name, size_t size,
                                           void *value, size_t *size_ret);
KEEPS_FRAME cl_command_buffer_khr remap_command_buffer(cl_command_buffer_khr buffer, cl_bool is_automatic,
                                                       cl_uint queue_count, const cl_command_queue *queues,
                                                       cl_uint handle_count,
                                                       const cl_mutable_command_khr *handles,
                                                       cl_mutable_command_khr *copies, cl_int *errcode_ret);

/* Every clCommand*KHR function starts with the first and ends with the second. */
#define RECORD_INTO cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *properties
#define RECORD_AFTER                                                                       \
    cl_uint sync_count, const cl_sync_point_khr *sync_list, cl_sync_point_khr *sync_point, \
        cl_mutable_command_khr *handle

KEEPS_FRAME cl_int record_barrier(RECORD_INTO, RECORD_AFTER);
KEEPS_FRAME cl_int record_copy_buffer(RECORD_INTO, cl_mem source, cl_mem target, size_t source_offset,
                                      size_t target_offset, size_t size, RECORD_AFTER);
KEEPS_FRAME cl_int record_copy_buffer_rect(RECORD_INTO, cl_mem source, cl_mem target,
                                           const size_t *source_origin, const size_t *target_origin,
                                           const size_t *region, size_t source_row_pitch,
                                           size_t source_slice_pitch, size_t target_row_pitch,
                                           size_t target_slice_pitch, RECORD_AFTER);
KEEPS_FRAME cl_int record_copy_buffer_to_image(RECORD_INTO, cl_mem source, cl_mem image, size_t offset,
                                               const size_t *origin, const size_t *region, RECORD_AFTER);
KEEPS_FRAME cl_int record_copy_image(RECORD_INTO, cl_mem source, cl_mem target, const size_t *source_origin,
                                     const size_t *target_origin, const size_t *region, RECORD_AFTER);
KEEPS_FRAME cl_int record_copy_image_to_buffer(RECORD_INTO, cl_mem image, cl_mem target, const size_t *origin,
                                               const size_t *region, size_t offset, RECORD_AFTER);
KEEPS_FRAME cl_int record_fill_buffer(RECORD_INTO, cl_mem target, const void *pattern, size_t pattern_size,
                                      size_t offset, size_t size, RECORD_AFTER);
KEEPS_FRAME cl_int record_fill_image(RECORD_INTO, cl_mem image, const void *color, const size_t *origin,
                                     const size_t *region, RECORD_AFTER);
KEEPS_FRAME cl_int record_svm_copy(RECORD_INTO, void *target, const void *source, size_t size, RECORD_AFTER);
KEEPS_FRAME cl_int record_svm_fill(RECORD_INTO, void *target, const void *pattern, size_t pattern_size,
                                   size_t size, RECORD_AFTER);
KEEPS_FRAME cl_int record_ndrange(RECORD_INTO, cl_kernel kernel, cl_uint work_dim, const size_t *offset,
                                  const size_t *global_size, const size_t *local_size, RECORD_AFTER);

KEEPS_FRAME cl_int update_mutable_commands(cl_command_buffer_khr buffer, cl_uint count, const cl_uint *types,
                                           const void **configs);
KEEPS_FRAME cl_int get_mutable_command_info(cl_mutable_command_khr handle, cl_uint name, size_t size,
                                            void *value, size_t *size_ret);
