// An atomic may land late only if nothing can look at its buffer meanwhile.
// RUN: deferred() { weftc --print-after deferred-atomics --tuned --narrow --even --local 64 "${@:3}" --options "-cl-std=CL3.0 -D$2" $1 2>&1; }
// RUN: deferred %s ALONE --distinct --padded | FileCheck %s
// RUN: for route in STRUCT INTEGER CHOICE COPY FENCE WAIT RETRY; do deferred %s $route --distinct --padded | FileCheck %s --check-prefix=AT_ONCE --implicit-check-not="[4096 x ptr"; done
// RUN: deferred %s ALONE --distinct | FileCheck %s --check-prefix=AT_ONCE --implicit-check-not="[4096 x ptr"
// RUN: deferred %s ALONE --padded | FileCheck %s --check-prefix=AT_ONCE --implicit-check-not="[4096 x ptr"
// RUN: weftc --print-after deferred-atomics --tuned --distinct --padded --options "-cl-std=CL3.0 -DGENERIC" %s 2>&1 | FileCheck %s --check-prefix=AT_ONCE --implicit-check-not="[4096 x ptr"

// CHECK: alloca [4096 x ptr
// AT_ONCE: atomicrmw add
typedef struct {
    global int *counts;
} view;

atomic_int *generic_pointer(int *pointer)
{
    return (atomic_int *)pointer;
}

kernel void tally(global int *counts, global int *out, view other, ulong address)
{
    size_t id = get_global_id(0);
    atomic_add(&counts[out[id]], 2);
#if STRUCT
    out[id] = other.counts[id];
#elif INTEGER
    out[id] = *(global int *)address;
#elif CHOICE
    out[id] = (id & 1 ? counts : out)[id];
#elif COPY
    __builtin_memcpy(out, counts, address);
#elif GENERIC
    atomic_fetch_add_explicit(generic_pointer(counts + id), 2, memory_order_relaxed);
#elif FENCE
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#elif WAIT
    while (!atomic_add(&out[id], 0)) {
    }
#elif RETRY
    int seen = 0;
    while (!atomic_compare_exchange_weak_explicit((global atomic_int *)address, &seen, seen + 1,
                                                  memory_order_relaxed, memory_order_relaxed)) {
    }
#endif
}
