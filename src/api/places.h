/* Turns the arguments that name one side of a transfer into a place, checking each on the way. */
#pragma once
#include "api/submit.h"
#include "runtime/memory/transfer_commands.h"

/* As the *Rect calls take it. A pitch of 0 leaves no gap. */
struct rectangle {
    const size_t *origin, *region;
    size_t row_pitch, slice_pitch;
};

cl_int place_in_buffer(cl_context context, cl_mem buffer, size_t offset, size_t size, struct place *place);
cl_int place_at_pointer(cl_context context, const void *pointer, size_t size, struct place *place);

cl_int rectangle_in_buffer(cl_context context, cl_mem buffer, struct rectangle rectangle,
                           struct place *place);
cl_int rectangle_at_pointer(cl_context context, const void *pointer, struct rectangle rectangle,
                            struct place *place);

/* The layers of a 1D array become slices of one row each. */
cl_int place_in_image(cl_context context, cl_mem image, const size_t *origin, const size_t *region,
                      struct place *place);

/* Gives `box` the size of `shape`, with these pitches. A pitch of 0 leaves no gap. */
cl_int reshape_like(cl_context context, const struct box *shape, size_t row_pitch, size_t slice_pitch,
                    struct box *box);

/* These check that the target may change, and that a source does not overlap it. */
cl_int submit_copy(const struct submission *to, cl_command_type type, const struct place *target,
                   const struct place *source);
cl_int submit_fill(const struct submission *to, cl_command_type type, const struct place *target,
                   const void *pattern, size_t pattern_size);

/* Submits a read into `host` or a write from it, if the object allows that. `access` is CL_MAP_READ or
 * CL_MAP_WRITE. */
cl_int submit_host_transfer(const struct submission *to, cl_command_type type, cl_map_flags access,
                            const struct place *object, const struct place *host);
