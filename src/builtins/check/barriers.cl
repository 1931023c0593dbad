/* Finds barriers and collectives that not all reach. */
#include "builtins/check/check.h"

/* The first to arrive in each round says where, and all the others compare. */
INLINE void arrive(private uint *round, uint site)
{
    ulong arrival =
        (ulong)++ * round << ARRIVAL_ROUND_SHIFT | site << ARRIVAL_SITE_SHIFT | get_local_linear_id();
    ulong first = checks()->first_arrival;
    if (first >> ARRIVAL_ROUND_SHIFT != *round)
        checks()->first_arrival = arrival;
    else if (__builtin_expect((uint)first >> ARRIVAL_SITE_SHIFT != site, 0))
        __weft_service_check_divergence(__weft_worker(), __weft_check_sites(), first, arrival);
}

void __weft_check_barrier(private uint *round)
{
    arrive(round, __weft_check_site());
}

void __weft_check_return(private uint *round)
{
    arrive(round, ARRIVAL_AT_END);
}

uint __weft_check_is_abandoned(void)
{
    return checks()->is_abandoned;
}

void __weft_check_sub_group(void)
{
    uint count = popcount(__weft_vector_ballot(true));
    if (__builtin_expect(count != get_sub_group_size(), 0))
        __weft_check_report(PROBLEM_PART_OF_SUB_GROUP, 0, count, get_sub_group_size());
}

/* After an arrival. The lanes of one vector may all be the first, so each reads back what was stored. */
void __weft_check_agreement(private uint *round, ulong digest, uint problem)
{
    volatile global ulong *agreed = &checks()->agreed_digest;
    ulong place = (ulong)*round << ARRIVAL_ROUND_SHIFT | __weft_check_site();
    if (checks()->agreed_place != place) {
        checks()->agreed_place = place;
        *agreed = digest;
    }
    if (__builtin_expect(*agreed != digest, 0))
        __weft_check_report(problem, 0, 0, 0);
}
