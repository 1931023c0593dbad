/* The memory of a pipe: this head, and then a ring of packets. builtins/pipe.cl has the protocol. */
#pragma once
#include "abi/types.h"

#define MAX_PIPE_PACKETS 0x80000000u

/* The counters of the writers, or of the readers. They count packets since the pipe was made. */
struct __attribute__((aligned(128))) pipe_end {
    uint64_t claimed;   /* promised to work-items, and for a moment what they asked for in vain */
    uint64_t assigned;  /* given their place in the ring */
    uint64_t committed; /* done with, in any order */
    uint64_t published; /* all before this one are done with, so the other end may have them */
};

struct pipe_head {
    uint32_t packet_size, max_packets;
    uint32_t slot_mask; /* the ring's size, a power of two, less one */
    struct pipe_end writers, readers;
};
