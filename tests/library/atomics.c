/* Atomic functions under contention from lanes, groups and threads. */
#include "library/claims.h"

enum { ITEMS = 20000, GROUP = 50 };

static void legacy_updates_are_never_lost(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        uint id = get_global_id(0), old;
        atomic_add(words + 1, atomic_inc(words));
        atomic_min((global int *)words + 2, -(int)id);
        atomic_max(words + 3, -id);
        atomic_or(words + 4, 1u << id % 32);
        do
            old = words[5];
        while (atomic_cmpxchg(words + 5, old, old + 3) != old);
        atom_add((global ulong *)(words + 6), 1UL << 31);
        local int counts[3];
        if (get_local_id(0) < 3)
            counts[get_local_id(0)] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_dec(counts + get_local_id(0) % 3);
        barrier(CLK_LOCAL_MEM_FENCE);
        CLAIM(counts[0] == -17 && counts[1] == -17 && counts[2] == -16);
    });
    const cl_uint *words = check_claims("-cl-std=CL1.2", RANGE(ITEMS, GROUP), "", body);
    cl_uint expected[] = {ITEMS,        1 + ITEMS * (ITEMS - 1) / 2, 1 - ITEMS, -1, -1, 5 + 3 * ITEMS, 6,
                          7 + ITEMS / 2};
    assert_memory_equal(words, expected, sizeof expected);
}

static const char c11_helpers[] = SOURCE(void add_by_retrying(volatile atomic_uint *counter, uint amount) {
    uint old = atomic_load_explicit(counter, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(counter, &old, old + amount, memory_order_acq_rel,
                                                  memory_order_acquire, memory_scope_device))
        ;
});

static void c11_updates_are_never_lost(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        global atomic_uint *counters = (global atomic_uint *)words;
        local atomic_uint tally;
        local atomic_flag flag;
        if (get_local_id(0) == 0) {
            atomic_init(&tally, 0);
            atomic_flag_clear(&flag);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        add_by_retrying(get_local_id(0) % 2 ? (atomic_uint *)&tally : (atomic_uint *)counters, 2);
        atomic_fetch_sub_explicit(counters + 1, 1, memory_order_release);
        if (!atomic_flag_test_and_set(&flag))
            atomic_fetch_add(counters + 2, 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        CLAIM(atomic_load(&tally) == get_local_size(0));
    });
    const cl_uint *words = check_claims("-cl-std=CL3.0", RANGE(ITEMS, GROUP), c11_helpers, body);
    cl_uint expected[] = {ITEMS, 1 - ITEMS, 2 + ITEMS / GROUP};
    assert_memory_equal(words, expected, sizeof expected);
}

static void floats_add_and_compare(void **state)
{
    (void)state;
    static const char body[] = SOURCE({
        atomic_fetch_add((global atomic_float *)words, 0.5f);
        local atomic_double least;
        local atomic_half total;
        if (get_local_id(0) == 0) {
            atomic_store(&least, 1.0);
            atomic_store(&total, (half)100);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_fetch_min(&least, -(double)get_local_id(0));
        atomic_fetch_sub_explicit(&total, (half)1, memory_order_relaxed);
        barrier(CLK_LOCAL_MEM_FENCE);
        CLAIM(atomic_load(&least) == -49 && atomic_load(&total) == 50);
    });
    const cl_uint *words = check_claims("-cl-std=CL3.0", RANGE(ITEMS, GROUP), "", body);
    assert_memory_equal(words, &(float){ITEMS * 0.5f}, sizeof(float));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legacy_updates_are_never_lost),
        cmocka_unit_test(c11_updates_are_never_lost),
        cmocka_unit_test(floats_add_and_compare),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
