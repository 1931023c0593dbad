// Loops whose exit may depend on another work-item's write take turns, and those that end by themselves do not.
// RUN: for math in -w -cl-fast-relaxed-math; do for kernel in $(grep -o '^kernel void waits_[a-z_]*' %s | cut -c13-); do weftc --options "-cl-std=CL3.0 $math" --report --tuned --distinct --padded --kernel $kernel %s 2>&1 | FileCheck %s; done; done
// RUN: for math in -w -cl-fast-relaxed-math; do for kernel in $(grep -o '^kernel void ends_[a-z_]*' %s | cut -c13-); do weftc --options "-cl-std=CL3.0 $math" --report --tuned --distinct --padded --kernel $kernel %s 2>&1 | FileCheck %s --check-prefix=ALONE --implicit-check-not=turns; done; done
// RUN: weftc --options -cl-std=CL3.0 --report --tuned --kernel ends_with_its_edges %s 2>&1 | FileCheck %s
// RUN: weftc --options -cl-std=CL3.0 --report --isa avx2 --kernel waits_after_work %s 2>&1 | FileCheck %s --check-prefix=PREFIX

// CHECK: take turns
// ALONE: work-items at once

kernel void ends_by_retrying(volatile global float *total, float x)
{
    union {
        uint bits;
        float real;
    } old, sum;
    do {
        old.real = *total;
        sum.real = old.real + x;
    } while (atomic_cmpxchg((volatile global uint *)total, old.bits, sum.bits) != old.bits);
}

kernel void ends_with_the_returned_value(global int *products, global const int *places)
{
    global int *product = products + places[get_global_id(0)];
    int seen = *product, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(product, expected, 3 * expected);
    } while (seen != expected);
}

kernel void ends_after_a_first_attempt(global int *total, float x)
{
    int expected = *total, seen = atomic_cmpxchg(total, expected, as_int(as_float(expected) + x));
    if (seen != expected)
        do {
            expected = seen;
            seen = atomic_cmpxchg(total, expected, as_int(as_float(expected) + x));
        } while (seen != expected);
}

kernel void ends_if_larger(global atomic_int *most)
{
    int mine = get_global_id(0), seen = atomic_load(most);
    while (seen < mine && !atomic_compare_exchange_weak(most, &seen, mine)) {
    }
}

kernel void ends_with_a_flag(global int *word)
{
    for (bool is_done = false; !is_done;) {
        int seen = atomic_add(word, 0);
        if (atomic_cmpxchg(word, seen, seen * 5 + 1) == seen)
            is_done = true;
    }
}

kernel void ends_with_the_jobs(global uint *next, global const uint *count, global uint *out)
{
    for (uint job = atomic_inc(next); job < *count; job = atomic_inc(next))
        out[job] = job;
}

kernel void ends_with_its_edges(global const int *rows, global int *visited, global int *queue, global int *tail)
{
    size_t vertex = get_global_id(0);
    for (int edge = rows[vertex]; edge < rows[vertex + 1]; edge++)
        if (atomic_xchg(&visited[edge], 1) == 0)
            queue[atomic_inc(tail)] = edge;
}

kernel void ends_with_its_run(global int *labels, global int *products, int count)
{
    int label = labels[0];
    for (int i = 1; i < count && label >= 0; i++)
        if (labels[i] != label) {
            int seen;
            do
                seen = atomic_add(&products[label], 0);
            while (atomic_cmpxchg(&products[label], seen, seen * i) != seen);
            label = labels[i];
        }
    labels[count] = label;
}

kernel void waits_round_a_ring(global int *flags)
{
    for (uchar i = 0; !flags[i]; i++)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    flags[300] = 1;
}

kernel void waits_for_a_whole_array(global int *flags, int count)
{
    for (int found = 0; found < count;) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        for (found = 0; found < count && flags[found]; found++) {
        }
    }
    flags[count] = 1;
}

kernel void waits_for_what_a_retry_finds(global int *word)
{
    int seen;
    do
        do
            seen = atomic_add(word, 0);
        while (atomic_cmpxchg(word, seen, seen ^ 2) != seen);
    while (!(seen & 1));
}

kernel void waits_for_a_free_lock(global int *lock)
{
    int seen;
    do
        seen = atomic_add(lock, 0) & ~1;
    while (atomic_cmpxchg(lock, seen, seen | 1) != seen);
}

kernel void waits_between_attempts(global int *lock)
{
    for (;;) {
        int seen = atomic_add(lock, 0);
        if (seen & 1)
            continue;
        if (atomic_cmpxchg(lock, seen, seen | 1) == seen)
            break;
    }
}

kernel void waits_with_a_stale_value(global atomic_int *lock)
{
    for (int expected = 0; !atomic_compare_exchange_strong(lock, &expected, 1);)
        expected = 0;
}

kernel void waits_on_another_word(global int *words)
{
    int seen;
    do
        seen = atomic_add(&words[1], 0);
    while (atomic_cmpxchg(&words[0], seen, 7) != seen);
}

kernel void waits_for_a_permit(global int *taken, int permits)
{
    while (atomic_inc(taken) >= permits)
        atomic_dec(taken);
}

kernel void waits_although_it_counts(global int *count, int wanted)
{
    while (atomic_inc(count) < wanted)
        atomic_dec(count);
}

kernel void waits_by_way_of_memory(volatile global int *flag, global int *out)
{
    int seen[4] = {0};
    for (int i = 0; !seen[*out & 3]; i++)
        if (*flag)
            seen[i & 3] = 1;
}

kernel void waits_behind_a_fence(global int *flags)
{
    while (!flags[0])
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    flags[1] = 1;
}

// PREFIX: part 1 of 2 runs 8 x 1
// PREFIX: part 2 of 2 runs 1 x 1
kernel void waits_after_work(global int *lock, global float *data)
{
    float result = exp(data[get_global_id(0)]);
    while (atomic_xchg(lock, 1)) {
    }
    data[0] += result;
    atomic_xchg(lock, 0);
}

kernel void waits_while_it_reads_a_nan(volatile global float *word)
{
    float seen;
    do
        seen = *word;
    while (as_float(atomic_cmpxchg((volatile global int *)word, as_int(seen), 0x7fc00000)) != seen);
}

kernel void ends_with_batches_of_jobs(global int *next, global int *out)
{
    for (int job; (job = atomic_add(next, 64)) < 100000;)
        out[job] = 1;
}

kernel void ends_when_seen_first(global int *word)
{
    for (int seen = *word, expected = seen + 1; seen != expected;)
        expected = seen, seen = atomic_cmpxchg(word, expected, expected * 3);
}

kernel void ends_although_it_continues(global const int *keys, global int *counts, global int *firsts, int n)
{
    for (int i = 0; i < n; i++) {
        int key = keys[i] ^ get_global_id(0);
        if (key & 3)
            continue;
        int slot = key % 64;
        if (atomic_inc(counts + slot) == 0)
            firsts[slot] = i;
    }
}

kernel void waits_until_it_breaks(global int *flags)
{
    for (int i = 0;; i++) {
        int slot = i % 64;
        if (slot & 3)
            continue;
        if (atomic_or(flags + slot, 0))
            break;
    }
}
