/* What generated code and the device share for one launch. */
#pragma once
#include "abi/types.h"

enum {
    MAX_GROUP_ITEMS = 4096,
    LAUNCH_ALIGNMENT = 128,       /* of a launch record: that of the widest OpenCL type */
    LOCAL_MEMORY_ALIGNMENT = 128, /* of every `local` argument */
    /* Bytes that kernels may read, and ignore, past the end of a padded buffer. Local memory has as many on
     * both sides, which they may also write back unchanged. */
    READABLE_PADDING = 1024,
};

/* With every id and buffer size below this, 32-bit indices cannot wrap inside a vector. */
#define NARROW_LAUNCH_LIMIT 0x7c000000

/* The head of a launch record. The kernel's arguments follow it, each at its `argument_info.offset`.
 * A record does not change while its kernel runs, so a variant may be compiled for any of its words. */
struct launch {
    uint64_t global_offset[3]; /* 0 past work_dim */
    uint64_t global_size[3];   /* 1 past work_dim, like the next two */
    uint64_t group_count[3];
    uint32_t local_size[3]; /* as enqueued: the last group of a dimension may be smaller */
    uint32_t work_dim;
    uint32_t narrow; /* 1 if offset + size in each dimension, and the size of all that the pointer
                        arguments reach, are known to lie below NARROW_LAUNCH_LIMIT */
    uint32_t even;   /* 1 if local_size divides global_size */
    /* Bit i: argument i points to memory that overlaps no other argument's. */
    uint64_t distinct_arguments;
    /* Bit i: argument i is a memory object, which the host leaves alone while a kernel runs. It may watch
     * shared virtual memory. */
    uint64_t unwatched_arguments;
    uint32_t streaming;     /* 1 if the buffers together are far larger than the last-level cache */
    uint32_t padded;        /* 1 if READABLE_PADDING follows the memory of every pointer argument */
    uint64_t small_buffers; /* two bits for each of the first arguments: see small_buffer_bytes */
    /* If not 0: the groups are small, and every CPU can get this many at a time, with their local memories
     * `box_stride` bytes apart. */
    uint32_t box_groups, box_stride;
    ABI_GLOBAL void *program_data; /* the program-scope variables */
};

struct worker_checks; /* abi/checking.h */
struct services;      /* abi/services.h: the calls that kernels make into the driver */

/* What belongs to the thread that runs a range of groups. */
struct worker {
    /* The kernel's own `local` variables, then its `local` arguments, for each group of a box. Aligned to a
     * page. */
    ABI_GLOBAL void *local_memory;
    /* What work-items keep across barriers: `code_item_memory` bytes. Aligned to a page. */
    ABI_GLOBAL void *item_memory;
    ABI_GLOBAL const struct services *services;
    ABI_GLOBAL void *state; /* the driver's, for its services */
    /* These tell which space a generic pointer lies in. The entry's frame is just below `stack_top`. */
    ABI_GLOBAL void *stack_top;
    uint64_t local_bytes, item_bytes, stack_bytes;
    ABI_GLOBAL struct worker_checks *checks; /* for a kernel that was compiled with checks */
};

#ifndef __OPENCL_C_VERSION__
enum { SIZED_ARGUMENTS = 32, SIZE_CLASSES = 4 };

/* What an argument's memory object is known not to exceed. Such a table can be kept in registers. */
static inline uint64_t small_buffer_bytes(uint64_t small_buffers, unsigned argument)
{
    unsigned size_class = argument < SIZED_ARGUMENTS ? (small_buffers >> 2 * argument) % SIZE_CLASSES : 0;
    return size_class ? (uint64_t)64 << size_class : UINT64_MAX;
}

/* Runs the groups [first, end), counted with dimension 0 fastest. Long ranges run best: kernels
 * without barriers run across the groups of a range. */
typedef void kernel_entry(const struct launch *launch, struct worker *worker, uint64_t first, uint64_t end);
#endif
