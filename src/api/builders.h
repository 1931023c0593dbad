/* The commands that can be both enqueued and recorded. Each function is the whole of its clEnqueue* call,
 * from submission_check to submit, and the body of its clCommand*KHR call. */
#pragma once
#include "api/info.h"
#include "api/submit.h"

cl_int submit_copy_buffer(const struct submission *to, cl_mem source, cl_mem target, size_t source_offset,
                          size_t target_offset, size_t size);
cl_int submit_copy_buffer_rect(const struct submission *to, cl_mem source, cl_mem target,
                               const size_t *source_origin, const size_t *target_origin, const size_t *region,
                               size_t source_row_pitch, size_t source_slice_pitch, size_t target_row_pitch,
                               size_t target_slice_pitch);
cl_int submit_fill_buffer(const struct submission *to, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size);
cl_int submit_copy_image(const struct submission *to, cl_mem source, cl_mem target,
                         const size_t *source_origin, const size_t *target_origin, const size_t *region);
cl_int submit_copy_buffer_to_image(const struct submission *to, cl_mem buffer, cl_mem image, size_t offset,
                                   const size_t *origin, const size_t *region);
cl_int submit_copy_image_to_buffer(const struct submission *to, cl_mem image, cl_mem buffer,
                                   const size_t *origin, const size_t *region, size_t offset);
cl_int submit_fill_image(const struct submission *to, cl_mem image, const void *color, const size_t *origin,
                         const size_t *region);
cl_int submit_svm_copy(const struct submission *to, void *target, const void *source, size_t size);
cl_int submit_svm_fill(const struct submission *to, void *target, const void *pattern, size_t pattern_size,
                       size_t size);

/* When recording a mutable command, arguments may still be unset: see dispatch_is_complete. */
cl_int submit_ndrange(const struct submission *to, cl_kernel kernel, cl_uint work_dim, const size_t *offset,
                      const size_t *global_size, const size_t *local_size);

/* ---- Mutable dispatch. `dispatch` is a command that submit_ndrange made. ---- */

/* The arguments of the submit_ndrange call, as updated since. */
struct dispatch_shape {
    cl_kernel kernel;
    cl_uint work_dim;
    size_t offset[3], global_size[3];
    size_t local_size[3]; /* all 0 if the driver chooses */
};

struct dispatch_shape dispatch_shape(const struct command *dispatch);

/* Whether every argument is set. */
bool dispatch_is_complete(const struct command *dispatch);

/* Checks the arguments, sizes and execution info of `config` as clSetKernelArg and its siblings would, and
 * makes a new command with those changes. `dispatch` is left alone: it may be running. */
cl_int dispatch_update(const struct command *dispatch, cl_command_queue queue,
                       const struct weft_mutable_dispatch_config *config, struct command **updated);
