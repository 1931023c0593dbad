// Uniform control flow stays branches, and only what diverges becomes masks.
// RUN: weftc --report --isa avx512 --narrow --kernel uniform_loop %s 2>&1 | FileCheck %s --check-prefix=UNIFORM --implicit-check-not="line {{[0-9]+}}:"
// RUN: weftc --report --isa avx2 --narrow --kernel divergent_loop %s 2>&1 | FileCheck %s --check-prefix=DIVERGENT
// RUN: weftc --report --isa sse4.2 --narrow --kernel three_parts %s 2>&1 | FileCheck %s --check-prefix=PARTS
// RUN: weftc --report --isa avx512 --narrow --kernel spin_lock %s 2>&1 | FileCheck %s --check-prefix=LOCK
// RUN: weftc --report --isa avx512 --narrow --kernel retry %s 2>&1 | FileCheck %s --check-prefix=RETRY

// UNIFORM: 16 lanes
kernel void uniform_loop(global float *data, global const int *counts)
{
    for (int i = 0; i < counts[get_group_id(1)]; i++)
        if (i % 3)
            data[get_global_id(0)] *= 2;
}

kernel void divergent_loop(global int *data)
{
    int value = data[get_global_id(0)];
    // DIVERGENT: line [[@LINE+1]]: {{.*}} may branch differently
    while (value > 7)
        value = value / 3 + 1;
    data[get_global_id(0)] = value;
    // DIVERGENT: 8 lanes
}

// PARTS: part 1 of 3 {{.*}} 4 lanes
// PARTS: part 3 of 3 {{.*}} 4 lanes
kernel void three_parts(global int *data, local int *shared)
{
    shared[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int first = shared[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = first;
}

// LOCK: waits for another work-item
kernel void spin_lock(global int *lock, global int *total)
{
    while (atomic_cmpxchg(lock, 0, 1)) {
    }
    *total += 1;
    atomic_xchg(lock, 0);
}

// RETRY-NOT: waits
// RETRY: 16 lanes
kernel void retry(global int *product)
{
    int seen = *product;
    for (int old; (old = atomic_cmpxchg(product, seen, seen * 3)) != seen;)
        seen = old;
}
