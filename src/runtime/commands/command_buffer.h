/* A command-buffer: commands that were checked and built once, and are replayed as one.
 *
 * A replay runs them in the order of recording, which satisfies any sync-points and barriers, also between
 * queues. Each runs on the CPUs of its own queue's device. */
#pragma once
#include "runtime/core/queue.h"
#include "util/short_lock.h"

/* Its memory belongs to its command-buffer. */
struct _cl_mutable_command_khr {
    struct object object;
    cl_command_buffer_khr buffer;
    cl_uint index;
    cl_command_queue queue;                /* one of the buffer's */
    cl_mutable_dispatch_fields_khr fields; /* that may change */
    struct given_properties properties;
    struct command *staged; /* its replacement, during an update */
    cl_mutable_command_khr next;
};

struct _cl_command_buffer_khr {
    struct object object;
    cl_context context;
    cl_command_buffer_flags_khr flags;
    cl_bitfield asserts;
    struct given_properties properties;
    atomic_uint replays; /* that are in flight */

    /* Guards the rest. It is recursive, since an error callback may query the buffer. */
    struct short_lock lock;
    struct script *script;
    cl_mutable_command_khr handles;
    bool is_finalized;
    cl_uint incomplete_count; /* of kernels that lack arguments */

    cl_uint queue_count;
    cl_command_queue queues[]; /* held */
};

struct step {
    struct command *command;
    cl_uint queue; /* an index into the buffer's */
};

/* NULL if memory is short. */
cl_command_buffer_khr command_buffer_create(cl_uint queue_count, const cl_command_queue *queues);

/* ---- These need the lock. Those that can fail do so for lack of memory, and change nothing. ---- */

cl_uint command_buffer_length(cl_command_buffer_khr buffer);
struct step command_buffer_at(cl_command_buffer_khr buffer, cl_uint index);

/* Takes the command if it succeeds. Makes a handle for it unless `handle` is NULL. */
bool command_buffer_append(cl_command_buffer_khr buffer, struct step step, cl_mutable_command_khr *handle);

/* The same for a command that another buffer has too. */
bool command_buffer_append_shared(cl_command_buffer_khr buffer, struct step step);

/* NULL if memory is short. */
cl_mutable_command_khr command_buffer_add_handle(cl_command_buffer_khr buffer, cl_uint index);

/* Separates the buffer from its replays in flight, which go on with the commands as they were. */
bool command_buffer_detach(cl_command_buffer_khr buffer);

/* Takes the command. The buffer must have been detached. */
void command_buffer_replace(cl_command_buffer_khr buffer, cl_uint index, struct command *command);

/* The command that runs the buffer as it is now, or NULL. */
struct command *command_buffer_replay(cl_command_buffer_khr buffer);
