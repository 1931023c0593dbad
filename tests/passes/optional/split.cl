// A function with very many branches is cut into kept functions, which leave its atomics behind.
// RUN: weftc --lanes 1 --only split --print-after split --kernel returns_early %s | FileCheck %s --check-prefix=SPLIT
// RUN: weftc --lanes 1 --only split --print-after split --kernel shorter %s | FileCheck %s --implicit-check-not=weft-kept
// RUN: weftc --lanes 1 --only split --print-after split --kernel has_sub_groups %s | FileCheck %s --implicit-check-not=weft-kept
// CHECK: define void @{{.*}}.kernel

#define FOUR(x) x x x x
#define STEPS FOUR(FOUR(FOUR(if ((x += p[x]) == 7) goto done;)))
#define MANY_STEPS FOUR(FOUR(STEPS))

// SPLIT-LABEL: define void @returns_early.kernel(
// SPLIT: call {{.*}}@returns_early.kernel.
// SPLIT: atomicrmw
// SPLIT: define internal
// SPLIT-NOT: atomicrmw
// SPLIT: weft-kept
kernel void returns_early(global int *p, int x)
{
    MANY_STEPS
    atomic_inc(p);
    STEPS
done:
    *p = x;
}

kernel void shorter(global int *p, int x)
{
    STEPS
done:
    *p = x;
}

kernel __attribute__((intel_reqd_sub_group_size(2))) void has_sub_groups(global int *p, int x)
{
    x = sub_group_reduce_add(x);
    MANY_STEPS
done:
    *p = x;
}

// No piece hands on an address, whose object would then be unknown.
// RUN: weftc --lanes 1 --only split --print-after split --kernel shares_an_address %s | FileCheck %s --implicit-check-not='store ptr'
kernel void shares_an_address(global int *p, int x)
{
    FOUR(STEPS)
    global int *late = p + 3 * x;
    MANY_STEPS
    *late = x;
done:
    *p = x;
}
