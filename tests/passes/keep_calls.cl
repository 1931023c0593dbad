// Over the budget, a large function that would be copied stays a call, unless it synchronizes or ends the work-item.
// RUN: weftc --print-after inline --kernel over %s | FileCheck %s --check-prefix=KEPT --implicit-check-not=@own.small
// RUN: weftc --print-after inline --kernel leaves_scopes %s | FileCheck %s --check-prefix=SCOPES
// RUN: weftc --print-after inline --kernel under %s | FileCheck %s --implicit-check-not=@own.
// RUN: weftc --print-after inline --kernel near_misses %s | FileCheck %s --implicit-check-not=@own.
// RUN: weftc --print-after inline --kernel over --options -cl-opt-disable %s | FileCheck %s --implicit-check-not=@own.
// RUN: weftc --print-after inline --kernel crosses_lanes %s | FileCheck %s --implicit-check-not=@own.
// RUN: weftc --print-after inline --kernel may_wait_to_cross %s | FileCheck %s --implicit-check-not=@own.
// CHECK: define {{.*}}void @{{.*}}.kernel

#define FOUR(x) x x x x
#define STAYS __attribute__((noinline))

uint small(uint x)
{
    return x * x + 1;
}

uint large(uint x)
{
    FOUR(FOUR(FOUR(FOUR(x = small(x);))))
    return x;
}

// KEPT: define internal i32 @own.large(
// KEPT-COUNT-16: call i32 @own.large(
kernel void over(global uint *p)
{
    FOUR(FOUR(*p = large(*p);))
}

kernel void under(global uint *p)
{
    FOUR(*p = large(*p);)
}

// The dead end that Clang writes for leaving these scopes is never reached.
STAYS int search(global int *p, int n)
{
    for (int i = 0; i < n; i++) {
        int x = p[i];
        if (x == 3)
            return i;
        if (x == 4)
            break;
        if (x == 5)
            continue;
        p[i] = 2;
    }
    return -1;
}

// SCOPES-COUNT-2: call i32 @own.search(
kernel void leaves_scopes(global int *p)
{
    *p = search(p, search(p, 9));
}

STAYS void meets(global int *p)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
}

STAYS void calls_what_meets(global int *p)
{
    meets(p);
}

STAYS void counts(global int *p)
{
    atomic_inc(p);
}

STAYS void polls(volatile global int *p)
{
    while (!*p) {
    }
}

STAYS void sums(global int *p)
{
    *p = sub_group_reduce_add(*p);
}

STAYS void ends(global int *p)
{
    switch (*p ? 1 : 2) {
    case 1:
        *p = 0;
        break;
    default:
        __builtin_unreachable();
    }
}

STAYS void called_once(global int *p)
{
    *p += 1;
}

kernel void near_misses(global int *p)
{
    FOUR(calls_what_meets(p); counts(p); polls(p); ends(p);)
    called_once(p);
}

kernel void crosses_lanes(global int *p)
{
    FOUR(sums(p);)
}

kernel void may_wait_to_cross(global int *p)
{
    polls(p + search(p, 1));
    sums(p + search(p, 2));
}
