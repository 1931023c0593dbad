/* Work-items that wait for each other, or retry, all get to finish. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 192, GROUP = 96 };

static const char source[] = SOURCE(
    kernel void locked_sum(global int *lock, volatile global int *total) {
        while (atomic_cmpxchg(lock, 0, 1)) {
        }
        *total += get_global_id(0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(lock, 0);
    }

    kernel void float_sum(volatile global float *total) {
        float old;
        do
            old = *total;
        while (atomic_cmpxchg((volatile global int *)total, as_int(old), as_int(old + get_global_id(0))) !=
               as_int(old));
    }

    /* The last sub-group goes first, and each keeps values across its wait. */
    kernel void relay(global int *out) {
        local atomic_int turn;
        int kept[4];
        for (int i = 0; i < 4; i++)
            kept[(i + get_local_id(0)) % 4] = i;
        if (get_local_id(0) == 0)
            atomic_init(&turn, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        int count = get_num_sub_groups(), seen = 0;
        for (int lap = 0; lap < 3; lap++) {
            int mine = lap * count + count - 1 - get_sub_group_id();
            while (atomic_load(&turn) != mine) {
            }
            seen += sub_group_broadcast(lap + 1, 0);
            if (get_sub_group_local_id() == 0)
                atomic_store(&turn, mine + 1);
        }
        out[get_global_id(0)] = 10 * seen + kept[get_local_id(0) % 4];
    }

    kernel void countdown(global atomic_int *turns, global int *out) {
        int mine = get_local_size(0) - 1 - get_local_id(0);
        while (atomic_load(&turns[get_group_id(0)]) != mine) {
        }
        out[get_global_id(0)] = atomic_fetch_add(&turns[get_group_id(0)], 1);
    });

/* In each of these, a work-item stores how many of its group came before it, which is those after it. */
static const char handing_over[] = SOURCE(
    uint start(local uint * words) {
        if (get_local_id(0) < 4)
            words[get_local_id(0)] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        return get_local_size(0) - 1 - get_local_id(0);
    }

    /* It looks like taking jobs until a count is reached. */
    kernel void with_a_reset(global int *out) {
        local uint words[4];
        uint mine = start(words);
        global int *sightings = &out[get_global_id(0)];
        while (atomic_inc(sightings) < 3)
            if (atomic_or(words, 0) != mine)
                *sightings = 0;
        *sightings = atomic_inc(words);
    }

    /* Which lock it is comes from memory, the lock has a version, and what is waited for is plain data. */
    kernel void under_a_lock(global int *out) {
        local uint words[4];
        uint mine = start(words), count;
        do {
            local uint *lock = &words[1 + out[get_global_id(0)]];
            uint version;
            do
                version = atomic_or(lock, 0) & ~1;
            while (atomic_cmpxchg(lock, version, version + 1) != version);
            count = words[0];
            words[0] += count == mine;
            atomic_xchg(lock, version + 2);
        } while (count != mine);
        out[get_global_id(0)] = count;
    }

    /* All read one place, and each keeps its own reading across the barrier. */
    kernel void with_fences(global int *out) {
        local uint words[4];
        uint mine = start(words);
        local atomic_uint *turn = (local atomic_uint *)&words[1];
        while (atomic_load_explicit(turn, memory_order_relaxed, memory_scope_work_group) != mine) {
        }
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acquire, memory_scope_work_group);
        uint count = words[0]++;
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
        atomic_store_explicit(turn, mine + 1, memory_order_relaxed, memory_scope_work_group);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = count;
    }

    /* The lock is held at the end of each trip. */
    kernel void as_a_monitor(global int *out) {
        local uint words[4];
        uint mine = start(words);
        while (atomic_xchg(&words[1], 1)) {
        }
        while (words[0] != mine) {
            atomic_xchg(&words[1], 0);
            while (atomic_xchg(&words[1], 1)) {
            }
        }
        out[get_global_id(0)] = words[0]++;
        atomic_xchg(&words[1], 0);
    }

    /* One exit is sure to be taken in the end, but the other is the one that is meant. */
    kernel void with_a_watchdog(global int *out) {
        local uint words[4], spins;
        if (get_local_id(0) == 0)
            spins = 0;
        uint mine = start(words);
        while (atomic_or(&words[0], 0) != mine)
            if (atomic_inc(&spins) > 100000000)
                return;
        out[get_global_id(0)] = atomic_inc(&words[0]);
    }

    /* So many regions hold the last statement that it would get one of its own. */
    kernel void among_barriers(global int *out) {
        local uint words[4];
        uint mine = start(words), never = get_num_groups(1) - 1;
        if (never & 1)
            barrier(CLK_LOCAL_MEM_FENCE);
        if (never & 2)
            barrier(CLK_LOCAL_MEM_FENCE);
        while (atomic_or(&words[0], 0) != mine) {
        }
        if (get_num_groups(0) == 77)
            barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = atomic_inc(&words[0]);
    }

    kernel void by_volatile(global int *out) {
        local uint words[4];
        volatile local uint *turn = words;
        uint mine = start(words), seen[2] = {~0U, ~0U};
        for (uint i = 0; seen[0] != mine && seen[1] != mine; i++)
            seen[i % 2] = *turn;
        out[get_global_id(0)] = (*turn)++;
    });

/* Alone, and then between sub-group functions that every work-item must take part in. */
static void check_handing_over(const char *name)
{
    static const char beside_sub_groups[] = SOURCE(kernel void wrapped(global int *out) {
        uint before = sub_group_reduce_add(1);
        WAIT(out);
        out[get_global_id(0)] += sub_group_reduce_add(1) + before - 2 * get_sub_group_size();
    });
    char *text, options[64];
    assert_true(asprintf(&text, "%s %s", handing_over, beside_sub_groups) > 0);
    for (int is_wrapped = 0; is_wrapped < 2; is_wrapped++) {
        int out[ITEMS] = {0};
        snprintf(options, sizeof options, "-cl-std=CL3.0 -DWAIT=%s", name);
        cl_kernel kernel = build_kernel(text, options, is_wrapped ? "wrapped" : name);
        run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(out));
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(out[i], GROUP - 1 - i % GROUP);
        assert_ok(clReleaseKernel(kernel));
    }
    free(text);
}

static void waits_of_any_shape_let_the_others_run(void **state)
{
    (void)state;
    check_handing_over("under_a_lock");
    check_handing_over("with_fences");
    check_handing_over("by_volatile");
    check_handing_over("as_a_monitor");
    check_handing_over("with_a_watchdog");
    check_handing_over("among_barriers");
    check_handing_over("with_a_reset");
}

/* The sub-group function is folded away, and with it the other reason to run one group at a time. */
static void each_group_has_room_for_its_turns(void **state)
{
    (void)state;
    static const char unused_sum[] = SOURCE(kernel void test(global int *locks) {
        int amount = get_max_sub_group_size() > 64 ? sub_group_reduce_add(1) : 2;
        while (atomic_xchg(&locks[get_global_id(0)], amount)) {
        }
    });
    static int locks[1 << 20];
    cl_kernel kernel = build_kernel(unused_sum, "-cl-std=CL3.0", "test");
    run_kernel(kernel, RANGE(COUNT_OF(locks), 64), ARRAY(locks));
    for (size_t i = 0; i < COUNT_OF(locks); i++)
        assert_int_equal(locks[i], 2);
    assert_ok(clReleaseKernel(kernel));
}

static void a_spin_lock_admits_everyone(void **state)
{
    (void)state;
    int lock[1] = {0}, total[1] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "locked_sum");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(lock), ARRAY(total));
    assert_int_equal(total[0], ITEMS * (ITEMS - 1) / 2);
    assert_ok(clReleaseKernel(kernel));
}

/* Each body leaves 0 in `result`, in groups that end with part of a sub-group. */
static void lanes_wait_for_each_other_and_still_meet(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        /* A lock in a loop, with a meeting on each trip. */
        "for (int i = 0; i < 3; i++) { LOCK; total[0]++; UNLOCK;"
        "  result += sub_group_reduce_add(i) - i * size; }",
        /* The others call a function in their own branch, before they let the first lane go. */
        "if (!lane) while (atomic_load(flag) != size - 1) {}"
        "else { result = sub_group_non_uniform_reduce_add(1) - (size - 1); atomic_fetch_add(flag, 1); }"
        "result += sub_group_reduce_add(1) - size;",
        /* Lanes that skip the call of one trip do not join that of the next. */
        "for (int i = 0; i < 4; i++) { LOCK; total[0]++; UNLOCK;"
        "  if (lane % 2 == i % 2) result += sub_group_non_uniform_reduce_add(1) - (size + 1 - i % 2) / 2; }",
        /* A loop of calls that has no wait of its own. */
        "LOCK; total[0]++; UNLOCK; for (int i = 0; i < size; i++) result += sub_group_broadcast(lane, i) - "
        "i;",
        /* Some return while the others wait. */
        "if (lane % 2) { atomic_fetch_add(flag, 1); return; } while (atomic_load(flag) != size / 2) {}"
        "result = sub_group_non_uniform_reduce_add(1) - (size + 1) / 2;",
        /* All announce themselves, and withdraw if they are not alone. */
        "for (;;) { atomic_fetch_add(flag, 1); if (atomic_load(flag) == 1) break; atomic_fetch_sub(flag, 1); "
        "}"
        "atomic_fetch_sub(flag, 1); result = sub_group_reduce_add(1) - size;",
        /* They leave a loop with calls on different trips, and meet after it. */
        "int i = 0; do { LOCK; UNLOCK; result += !sub_group_non_uniform_any(1); } while (i++ < lane % 4);"
        "result += sub_group_reduce_add(1) - size;",
        /* One waits on its way to a return, which passes the end of a variable's scope. */
        "{ int kept = *total; if (lane == 1) { AWAIT; *total += kept; return; } result = kept; }"
        "result += OTHERS; SIGNAL;",
        "for (int i = 0; i < size; i++) { int last = size - 1;"
        "  if (lane == 1 && i == last) { AWAIT; return; } result += OTHERS - (i < last); }"
        "result += OTHERS; SIGNAL;",
        /* The same on its way out of a loop whose trips end in meetings. */
        "for (int i = 0; i < size; i++) { int last = size - 1; LOCK; UNLOCK;"
        "  if (lane == 1 && i == 1) { AWAIT; break; } result += OTHERS - (i < 1); if (i == last) SIGNAL; }",
        /* A later test keeps the one that waits from the call. */
        "if (lane == 1) AWAIT; if (lane != 1) { result = OTHERS; SIGNAL; }",
        "int role = lane + atomic_load(lock); if (role == 1) AWAIT;"
        "if (role % size * 3 != 3) { result = OTHERS; SIGNAL; }",
        "if (lane == 1) AWAIT; int seen = atomic_load(lock);"
        "if (seen < 5 && lane != size / size) { result = OTHERS; SIGNAL; }",
        "barrier(3); if (lane == 1) { AWAIT; mem_fence(3); }"
        "if (lane * get_local_size(1) != get_work_dim()) { result = OTHERS; SIGNAL; }",
        "if (lane == 1) AWAIT; if (lane * size / (int)-get_sub_group_size() != -1) { result = OTHERS; "
        "SIGNAL; }",
        /* But what it reads after its wait may lead it there. */
        "if (lane == 1) { AWAIT; } else SIGNAL; if (atomic_load(flag)) result = OTHERS - 1;",
        "int trips = 0; if (lane == 1) do trips++; while (atomic_fetch_add(flag, 1) < 40);"
        "if (lane != 1 || trips > 40) result = OTHERS - 1;",
    };
    for (size_t run = 0; run < 2 * COUNT_OF(bodies); run++) {
        size_t i = run / 2;
        char text[1024];
        snprintf(text, sizeof text,
                 "#define LOCK while (atomic_exchange(lock, 1)) {}\n#define UNLOCK atomic_store(lock, 0)\n"
                 "#define AWAIT while (!atomic_load(flag)) {}\n#define SIGNAL atomic_store(flag, 1)\n"
                 "#define OTHERS sub_group_non_uniform_reduce_add(1) - (size - 1)\n"
                 "kernel void test(global atomic_int *lock, global atomic_int *flags, global int *total,"
                 "                 global int *out) {"
                 "  global atomic_int *flag = flags + get_global_id(0) - get_sub_group_local_id();"
                 "  int lane = get_sub_group_local_id(), size = get_sub_group_size(), result = 0;"
                 "  %s out[get_global_id(0)] = result; }",
                 bodies[i]);
        enum { ODD_GROUP = 43 };
        int lock[1] = {0}, flags[2 * ODD_GROUP] = {0}, total[1] = {0}, out[COUNT_OF(flags)] = {0};
        cl_kernel kernel =
            build_kernel(text, run % 2 ? "-cl-std=CL3.0 -g -cl-opt-disable" : "-cl-std=CL3.0", "test");
        run_kernel(kernel, RANGE(COUNT_OF(out), ODD_GROUP), ARRAY(lock), ARRAY(flags), ARRAY(total),
                   ARRAY(out));
        for (size_t k = 0; k < COUNT_OF(out); k++)
            assert_int_equal(out[k], 0);
        assert_int_equal(total[0], COUNT_OF(out) * ((int[COUNT_OF(bodies)]){3, 0, 4, 1})[i]);
        assert_ok(clReleaseKernel(kernel));
    }
}

static void a_lock_may_follow_or_lie_beside_sub_group_functions(void **state)
{
    (void)state;
    static const char both[] = SOURCE(kernel void test(global int *lock, global int *total) {
        int amount = sub_group_reduce_max(1);
        if (get_group_id(0)) {
            atomic_add(&total[1], sub_group_reduce_max(2));
            return;
        }
        while (atomic_cmpxchg(lock, 0, 1)) {
        }
        total[0] += amount;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(lock, 0);
    });
    int lock[1] = {0}, total[2] = {0};
    cl_kernel kernel = build_kernel(both, "-cl-std=CL3.0", "test");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(lock), ARRAY(total));
    assert_int_equal(total[0], GROUP);
    assert_int_equal(total[1], 2 * (ITEMS - GROUP));
    assert_ok(clReleaseKernel(kernel));
}

/* Alone, the first would toggle a bit for ever, and the others never pass their bounds. */
static void waits_may_look_like_retries_or_counting(void **state)
{
    (void)state;
    static const char *const loops[] = {
        ("do { last = seen; seen = atomic_or(word, 0); atomic_cmpxchg(word, seen, seen ^ (seen < 2)); }"
         "while (seen != last);"),
        "while (atomic_add(word, 1u << 30) <= 3u << 30) {}",
        "while (atom_inc((global long *)word + 1) < 1L << 62) {}",
    };
    for (unsigned i = 0; i < COUNT_OF(loops); i++) {
        char text[400];
        snprintf(text, sizeof text,
                 "kernel void test(global uint *word) { uint last, seen = 9;"
                 "if (get_local_id(0) == 0) { %s word[1] = 1; } else if (get_local_id(0) == 63) "
                 "atomic_or(word, 6), atom_or((global long *)word + 1, 1L << 62); }",
                 loops[i]);
        _Alignas(8) unsigned words[4] = {0};
        cl_kernel kernel = build_kernel(text, "", "test");
        run_kernel(kernel, RANGE(64, 64), ARRAY(words));
        assert_int_equal(words[1], 1);
        assert_ok(clReleaseKernel(kernel));
    }
}

static void contenders_may_undo_their_attempts(void **state)
{
    (void)state;
    static const char backing_off[] = SOURCE(kernel void test(global int *lock, volatile global int *total) {
        for (int round = 0; round < 100; round++) {
            while (atomic_inc(lock))
                atomic_dec(lock);
            ++*total;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            atomic_dec(lock);
        }
    });
    int lock[1] = {0}, total[1] = {0};
    cl_kernel kernel = build_kernel(backing_off, "", "test");
    run_kernel(kernel, RANGE(512, 256), ARRAY(lock), ARRAY(total));
    assert_int_equal(total[0], 100 * 512);
    assert_ok(clReleaseKernel(kernel));
}

static void a_retry_loop_loses_no_update(void **state)
{
    (void)state;
    float total[1] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "float_sum");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(total));
    assert_int_equal((int)total[0], ITEMS * (ITEMS - 1) / 2);
    assert_ok(clReleaseKernel(kernel));
}

static void sub_groups_make_progress_in_any_order(void **state)
{
    (void)state;
    int out[ITEMS] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "relay");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(out));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], 60);
    assert_ok(clReleaseKernel(kernel));
}

static void work_items_may_poll_later_ones(void **state)
{
    (void)state;
    int turns[ITEMS / GROUP] = {0}, out[ITEMS] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "countdown");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(turns), ARRAY(out));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], GROUP - 1 - i % GROUP);
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spin_lock_admits_everyone),
        cmocka_unit_test(a_lock_may_follow_or_lie_beside_sub_group_functions),
        cmocka_unit_test(lanes_wait_for_each_other_and_still_meet),
        cmocka_unit_test(contenders_may_undo_their_attempts),
        cmocka_unit_test(waits_may_look_like_retries_or_counting),
        cmocka_unit_test(a_retry_loop_loses_no_update),
        cmocka_unit_test(sub_groups_make_progress_in_any_order),
        cmocka_unit_test(work_items_may_poll_later_ones),
        cmocka_unit_test(waits_of_any_shape_let_the_others_run),
        cmocka_unit_test(each_group_has_room_for_its_turns),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
