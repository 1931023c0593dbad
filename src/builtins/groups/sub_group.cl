/* Sub-group queries, barriers, votes, ballots and shuffles. */
#include "builtins/groups/sub_group.h"

/* ---- Queries ---- */

INLINE uint sub_groups_for(uint items)
{
    return (items + get_max_sub_group_size() - 1) / get_max_sub_group_size();
}

OVERLOAD uint get_max_sub_group_size(void)
{
    return __weft_max_sub_group_size();
}

OVERLOAD uint get_sub_group_id(void)
{
    return (uint)get_local_linear_id() / get_max_sub_group_size();
}

OVERLOAD uint get_sub_group_local_id(void)
{
    return (uint)get_local_linear_id() % get_max_sub_group_size();
}

OVERLOAD uint get_sub_group_size(void)
{
    return min(get_max_sub_group_size(), group_item_count() - get_sub_group_id() * get_max_sub_group_size());
}

OVERLOAD uint get_num_sub_groups(void)
{
    return sub_groups_for(group_item_count());
}

OVERLOAD uint get_enqueued_num_sub_groups(void)
{
    return sub_groups_for(get_enqueued_local_size(0) * get_enqueued_local_size(1) *
                          get_enqueued_local_size(2));
}

/* ---- Barriers ---- */

OVERLOAD void sub_group_barrier(cl_mem_fence_flags)
{
    __weft_vector_barrier();
}

OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    __weft_vector_barrier();
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
}

/* ---- Votes ---- */

INLINE uint first_active_lane(void)
{
    return ctz(__weft_vector_ballot(true));
}

OVERLOAD int sub_group_elect(void)
{
    return get_sub_group_local_id() == first_active_lane();
}

#define DEFINE_VOTES(prefix)                              \
    OVERLOAD int prefix##_any(int predicate)              \
    {                                                     \
        return __weft_vector_ballot(predicate != 0) != 0; \
    }                                                     \
    OVERLOAD int prefix##_all(int predicate)              \
    {                                                     \
        return __weft_vector_ballot(predicate == 0) == 0; \
    }
DEFINE_VOTES(sub_group)
DEFINE_VOTES(sub_group_non_uniform)

/* ---- Ballots. No sub-group is wider than 64, so the upper half of one is always empty. ---- */

INLINE uint4 ballot_of(ulong lanes)
{
    return (uint4)((uint)lanes, (uint)(lanes >> 32), 0, 0);
}

INLINE ulong lanes_of(uint4 ballot)
{
    return upsample(ballot.y, ballot.x);
}

INLINE ulong lanes_before(uint lane)
{
    return (1UL << lane) - 1;
}

INLINE ulong lanes_through(uint lane)
{
    return (2UL << lane) - 1;
}

INLINE ulong all_lanes(void)
{
    return lanes_through(get_max_sub_group_size() - 1);
}

#define DEFINE_MASK(relation, lanes)                     \
    OVERLOAD uint4 get_sub_group_##relation##_mask(void) \
    {                                                    \
        return ballot_of(lanes);                         \
    }
DEFINE_MASK(eq, 1UL << get_sub_group_local_id())
DEFINE_MASK(lt, lanes_before(get_sub_group_local_id()))
DEFINE_MASK(le, lanes_through(get_sub_group_local_id()))
DEFINE_MASK(ge, all_lanes() & ~lanes_before(get_sub_group_local_id()))
DEFINE_MASK(gt, all_lanes() & ~lanes_through(get_sub_group_local_id()))

OVERLOAD uint4 sub_group_ballot(int predicate)
{
    return ballot_of(__weft_vector_ballot(predicate != 0));
}

OVERLOAD int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return lanes_of(ballot) >> lane & 1;
}

OVERLOAD int sub_group_inverse_ballot(uint4 ballot)
{
    return sub_group_ballot_bit_extract(ballot, get_sub_group_local_id());
}

OVERLOAD uint sub_group_ballot_bit_count(uint4 ballot)
{
    return popcount(lanes_of(ballot) & all_lanes());
}

OVERLOAD uint sub_group_ballot_inclusive_scan(uint4 ballot)
{
    return popcount(lanes_of(ballot) & lanes_through(get_sub_group_local_id()));
}

OVERLOAD uint sub_group_ballot_exclusive_scan(uint4 ballot)
{
    return popcount(lanes_of(ballot) & lanes_before(get_sub_group_local_id()));
}

OVERLOAD uint sub_group_ballot_find_lsb(uint4 ballot)
{
    return ctz(lanes_of(ballot) & all_lanes());
}

OVERLOAD uint sub_group_ballot_find_msb(uint4 ballot)
{
    return 63 - clz(lanes_of(ballot) & all_lanes());
}

/* ---- Broadcasts and shuffles. The primitive takes lanes modulo the size. ---- */

#define DEFINE_SHUFFLE(name, T, OPERAND, lane) \
    OVERLOAD T name(T x, OPERAND operand)      \
    {                                          \
        return from_lane(x, lane);             \
    }

#define DEFINE_BROADCASTS(T, N)                                          \
    DEFINE_SHUFFLE(sub_group_broadcast, T##N, uint, operand)             \
    DEFINE_SHUFFLE(sub_group_non_uniform_broadcast, T##N, uint, operand) \
    OVERLOAD T##N sub_group_broadcast_first(T##N x)                      \
    {                                                                    \
        return from_lane(x, first_active_lane());                        \
    }
FOR_ALL_TYPES(FOR_WIDTHS, DEFINE_BROADCASTS)

#define DEFINE_SHUFFLES(T)                                                              \
    DEFINE_SHUFFLE(sub_group_shuffle, T, uint, operand)                                 \
    DEFINE_SHUFFLE(sub_group_shuffle_xor, T, uint, get_sub_group_local_id() ^ operand)  \
    DEFINE_SHUFFLE(sub_group_shuffle_up, T, uint, get_sub_group_local_id() - operand)   \
    DEFINE_SHUFFLE(sub_group_shuffle_down, T, uint, get_sub_group_local_id() + operand) \
    DEFINE_SHUFFLE(sub_group_rotate, T, int, get_sub_group_local_id() + operand)        \
    OVERLOAD T sub_group_clustered_rotate(T x, int delta, uint cluster)                 \
    {                                                                                   \
        uint lane = get_sub_group_local_id();                                           \
        return from_lane(x, bitselect(lane, lane + delta, cluster - 1));                \
    }                                                                                   \
    OVERLOAD int sub_group_non_uniform_all_equal(T x)                                   \
    {                                                                                   \
        return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));            \
    }
FOR_ALL_TYPES(DEFINE_SHUFFLES)
