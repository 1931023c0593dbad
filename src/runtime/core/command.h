/* A command: one record, built once, whether it is enqueued, recorded or enqueued by a kernel.
 *
 * A kind of command is a struct that starts with a `struct command`, and a table of operations. */
#pragma once
#include "devices/cpu/pool.h"
#include "devices/cpu/transfer.h"
#include "runtime/objects/object.h"

struct accesses;
struct command;

/* One run of a command. */
struct execution {
    cl_command_queue queue;
    cl_event event;        /* of an enqueued command */
    struct cpu_share cpus; /* of the queue's device */
    uint64_t end_time;     /* a command that goes on to run children sets this to clock_now() before them */
};

/* What a profile says of a launch or a transfer. */
struct command_summary {
    const char *kernel; /* its name; NULL for a transfer */
    uint64_t number;    /* as util/journal.h has it for each */
};

/* These are called with no lock held, mostly on a worker or on a thread that is waiting. A recorded
 * command runs many times, and on several threads at once. An error becomes the event's status. */
struct command_ops {
    cl_int (*prepare)(struct command *); /* optional: what profiling leaves out, such as compiling */
    cl_int (*run)(struct command *, struct execution *);
    void (*skip)(struct command *, cl_event); /* optional: in place of `run`, if an input has failed */
    void (*destroy)(struct command *); /* optional: lets go of what the kind owns, but not of the record */
    /* Optional: whether it says that it may use any of these bytes. The schedule's lock is held. */
    bool (*uses)(const struct command *, const struct box *);
    void (*list_accesses)(const struct command *,
                          struct accesses *); /* optional: for the checks of the API */
    struct command_summary (*summarize)(
        const struct command *); /* optional: for a profile, once it has run */
    bool runs_kernels;           /* which can use any address without saying so */
    bool calls_application;      /* so it runs on a spare thread, where it may block and has a large stack */
};

enum { COMMAND_MAX_HELD = 2 };

struct command {
    const struct command_ops *ops;
    cl_command_type type;
    uint32_t size;
    atomic_uint other_owners; /* of a recorded command, which the versions of a command-buffer share */
    struct object *held[COMMAND_MAX_HELD];
};

/* A record of `size` bytes, aligned to 128, of which only the header is set. NULL if memory is short. */
void *command_create(const struct command_ops *ops, cl_command_type type, size_t size);

/* A command that only takes its place in the order, such as a marker or a zero-copy map. */
struct command *command_create_empty(cl_command_type type);

/* Keeps an object alive for as long as the command. A kind with more than COMMAND_MAX_HELD holds its own. */
void command_hold(struct command *command, struct object *object);

static inline cl_int command_prepare(struct command *command)
{
    return command->ops->prepare ? command->ops->prepare(command) : CL_SUCCESS;
}

static inline bool command_uses(const struct command *command, const struct box *bytes)
{
    return command->ops->uses && command->ops->uses(command, bytes);
}

static inline void command_list_accesses(const struct command *command, struct accesses *list)
{
    if (command->ops->list_accesses)
        command->ops->list_accesses(command, list);
}

/* An enqueued command is destroyed just before its event completes, whether or not it ran. */
void command_destroy(struct command *command);
