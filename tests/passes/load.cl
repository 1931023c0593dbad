// Only the wanted kernel's call graph is read, and only variables that change or hold addresses move.
// RUN: weftc --options -cl-std=CL2.0 --kernel wanted --print-after program-data %s | FileCheck %s --implicit-check-not=other --implicit-check-not=@counter

// CHECK: @primes = {{.*}}constant [3 x i32]
// CHECK: @weft.program_data = external
// CHECK: define {{.*}} @wanted.kernel(
// CHECK: define internal {{.*}} @helper(
// CHECK: load i32, ptr addrspace(1) @weft.program_data
constant int primes[] = {2, 3, 5};
global int counter = 1;

int helper(int i);

kernel void wanted(global int *out)
{
    *out = helper(*out);
}

int helper(int i)
{
    return primes[i] + counter;
}

kernel void other(global int *out)
{
    *out = 1;
}
