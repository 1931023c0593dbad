/* Pipes, under the names that Clang calls.
 *
 * Writers and readers take the same three steps, each on the counters of their own end: claim packets out
 * of what the other end has published, take the next places in the ring, and commit them when done. The one
 * whose commit leaves no place in use publishes them all. So no work-item waits for another, and for single
 * packets each step is an addition, which the vectorizer does once for all lanes. */
#include "abi/pipe.h"
#include "builtins/overloads.h"

typedef global struct pipe_head *pipe_view;

OVERLOAD __attribute__((const)) pipe_view __weft_cast(read_only pipe int);
OVERLOAD __attribute__((const)) pipe_view __weft_cast(write_only pipe int);

/* A reservation is its count of packets in the high half, and its first place in the low. */
OVERLOAD __attribute__((const)) ulong __weft_cast(reserve_id_t);
OVERLOAD __attribute__((const)) reserve_id_t __weft_cast(ulong);

#define NO_RESERVATION ULONG_MAX /* the bits of CLK_NULL_RESERVE_ID */

enum role { READER, WRITER };

INLINE global struct pipe_end *own_end(pipe_view head, enum role role)
{
    return role == WRITER ? &head->writers : &head->readers;
}

INLINE ulong published(global struct pipe_end *end)
{
    return __atomic_load_n(&end->published, __ATOMIC_ACQUIRE);
}

/* An overdraft for one packet means that the pipe has none to give, so it misleads nobody. */
INLINE bool claim_one(global ulong *claimed, ulong limit)
{
    if (__atomic_fetch_add(claimed, 1, __ATOMIC_RELAXED) < limit)
        return true;
    __atomic_fetch_add(claimed, -1, __ATOMIC_RELAXED);
    return false;
}

/* Runs lane by lane, where the lanes of a vector would make each other retry. */
__attribute__((noinline)) bool __weft_claim_packets(global ulong *claimed, ulong limit, uint count)
{
    ulong seen = __atomic_load_n(claimed, __ATOMIC_RELAXED);
    while (seen + count <= limit)
        if (__atomic_compare_exchange_n(claimed, &seen, seen + count, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return true;
    return false;
}

/* `size` is that of the kernel's packets, which would overrun the ring if it were larger than the pipe's. */
INLINE bool claim(pipe_view head, enum role role, uint count, uint size)
{
    global ulong *claimed = &own_end(head, role)->claimed;
    ulong limit = role == WRITER ? published(&head->readers) + head->max_packets : published(&head->writers);
    if (size > head->packet_size)
        return false;
    return count == 1 ? claim_one(claimed, limit) : __weft_claim_packets(claimed, limit, count);
}

INLINE uint take_places(pipe_view head, enum role role, uint count)
{
    return __atomic_fetch_add(&own_end(head, role)->assigned, count, __ATOMIC_SEQ_CST);
}

INLINE void commit_places(pipe_view head, enum role role, uint count)
{
    global struct pipe_end *end = own_end(head, role);
    ulong committed = __atomic_fetch_add(&end->committed, count, __ATOMIC_SEQ_CST) + count;
    if (committed == __atomic_load_n(&end->assigned, __ATOMIC_SEQ_CST))
        __atomic_fetch_max(&end->published, committed, __ATOMIC_RELEASE);
}

INLINE void move_packet(pipe_view head, enum role role, uint place, generic void *packet, uint size)
{
    global uchar *slot = (global uchar *)(head + 1) + (ulong)(place & head->slot_mask) * size;
    if (role == WRITER)
        __builtin_memcpy(slot, packet, size);
    else
        __builtin_memcpy(packet, slot, size);
}

INLINE int move_unreserved(pipe_view head, enum role role, generic void *packet, uint size)
{
    if (!claim(head, role, 1, size))
        return -1;
    move_packet(head, role, take_places(head, role, 1), packet, size);
    commit_places(head, role, 1);
    return 0;
}

INLINE ulong reserve(pipe_view head, enum role role, uint count, uint size)
{
    return claim(head, role, count, size) ? (ulong)count << 32 | take_places(head, role, count)
                                          : NO_RESERVATION;
}

INLINE int move_reserved(pipe_view head, enum role role, ulong reservation, uint index, generic void *packet,
                         uint size)
{
    if (reservation == NO_RESERVATION || index >= reservation >> 32)
        return -1;
    move_packet(head, role, (uint)reservation + index, packet, size);
    return 0;
}

INLINE void commit(pipe_view head, enum role role, ulong reservation)
{
    if (reservation != NO_RESERVATION)
        commit_places(head, role, reservation >> 32);
}

INLINE uint packet_count(pipe_view head)
{
    ulong read = published(&head->readers);
    return __builtin_elementwise_min(published(&head->writers) - read, (ulong)head->max_packets);
}

OVERLOAD bool is_valid_reserve_id(reserve_id_t reservation)
{
    return __weft_cast(reservation) != NO_RESERVATION;
}

/* A group's first work-item acts for all. The unnamed parameters are a packet's size and alignment. */
#define DEFINE_GROUP_FUNCTIONS(group, own_id, verb, access, role)                                       \
    reserve_id_t __##group##_reserve_##verb##_pipe(access pipe int handle, uint count, uint size, uint) \
    {                                                                                                   \
        ulong reservation = own_id() == 0 ? reserve(__weft_cast(handle), role, count, size) : 0;        \
        return __weft_cast(group##_broadcast(reservation, 0));                                          \
    }                                                                                                   \
    void __##group##_commit_##verb##_pipe(access pipe int handle, reserve_id_t reservation, uint, uint) \
    {                                                                                                   \
        group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                          \
        if (own_id() == 0)                                                                              \
            commit(__weft_cast(handle), role, __weft_cast(reservation));                                \
    }

#define DEFINE_FUNCTIONS(verb, suffix, access, role)                                                    \
    int __##verb##_pipe_2(access pipe int handle, generic void *packet, uint size, uint)                \
    {                                                                                                   \
        return move_unreserved(__weft_cast(handle), role, packet, size);                                \
    }                                                                                                   \
    int __##verb##_pipe_4(access pipe int handle, reserve_id_t reservation, uint index,                 \
                          generic void *packet, uint size, uint)                                        \
    {                                                                                                   \
        return move_reserved(__weft_cast(handle), role, __weft_cast(reservation), index, packet, size); \
    }                                                                                                   \
    reserve_id_t __reserve_##verb##_pipe(access pipe int handle, uint count, uint size, uint)           \
    {                                                                                                   \
        return __weft_cast(reserve(__weft_cast(handle), role, count, size));                            \
    }                                                                                                   \
    void __commit_##verb##_pipe(access pipe int handle, reserve_id_t reservation, uint, uint)           \
    {                                                                                                   \
        commit(__weft_cast(handle), role, __weft_cast(reservation));                                    \
    }                                                                                                   \
    uint __get_pipe_num_packets_##suffix(access pipe int handle, uint, uint)                            \
    {                                                                                                   \
        return packet_count(__weft_cast(handle));                                                       \
    }                                                                                                   \
    uint __get_pipe_max_packets_##suffix(access pipe int handle, uint, uint)                            \
    {                                                                                                   \
        return __weft_cast(handle)->max_packets;                                                        \
    }                                                                                                   \
    DEFINE_GROUP_FUNCTIONS(work_group, get_local_linear_id, verb, access, role)                         \
    DEFINE_GROUP_FUNCTIONS(sub_group, get_sub_group_local_id, verb, access, role)

DEFINE_FUNCTIONS(read, ro, read_only, READER)
DEFINE_FUNCTIONS(write, wo, write_only, WRITER)
