/* The failure of a command by itself spreads along dependencies until some wait reports it. If it spread for
 * longer, queues that wait for each other would pass it to and fro for ever. */
#pragma once
#include "weft/opencl.h"
#include <stdatomic.h>
#include <stdint.h>

enum { FAILURE_SLOTS = 64 };

/* A context's failures that no wait has reported. Any more than there are slots share them. */
struct failures {
    _Atomic uint64_t count;
    _Atomic uint64_t slots[FAILURE_SLOTS]; /* the number of one, counting from 1, or 0 */
};

/* Some failures, on their way to a wait that will report them. */
struct fault {
    cl_int status;   /* of one of them; 0 if there is none */
    uint64_t slots;  /* a bit for each */
    uint64_t newest; /* a slot with a higher number has been given to another failure since */
};

/* Some of the faults that one queue has counted, by their numbers there, which start at 1. */
struct fault_numbers {
    uint64_t all_up_to;
    uint64_t newest, recent; /* bit i of `recent` stands for number `newest` - i */
};

/* Leaves out single numbers that are 64 or more before the newest. */
struct fault_numbers fault_numbers_merge(struct fault_numbers a, struct fault_numbers b);

struct fault fault_create(struct failures *failures, cl_int status);

/* Those of both that are still unreported. */
struct fault fault_merge(const struct failures *failures, struct fault a, struct fault b);

void fault_mark_reported(struct failures *failures, struct fault fault);
