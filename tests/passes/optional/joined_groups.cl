// Small groups share a box despite their barriers, unless they may part at one or see each other's writes.
// RUN: for kernel in $(grep -o '^kernel void joins_[a-z_]*' %s | cut -c13-); do weftc --options -cl-std=CL3.0 --report --isa avx2 --tuned --narrow --even --local 2 --box 16 --kernel $kernel %s 2>&1 | FileCheck %s; done
// RUN: for kernel in $(grep -o '^kernel void parts_[a-z_]*' %s | cut -c13-); do weftc --options -cl-std=CL3.0 --report --isa avx2 --lanes 8 --tuned --narrow --even --local 2 --box 16 --kernel $kernel %s 2>&1 | FileCheck %s --check-prefix=ALONE --implicit-check-not=together; done
// RUN: weftc --options -cl-std=CL3.0 --report --isa avx2 --tuned --narrow --even --local 2 --kernel joins_after_work %s 2>&1 | FileCheck %s --check-prefix=ALONE --implicit-check-not=together
// RUN: weftc --options -cl-std=CL3.0 --report --isa avx2 --lanes 8 --tuned --narrow --even --local 3 --box 16 --kernel joins_after_work %s 2>&1 | FileCheck %s --check-prefix=ALONE --implicit-check-not=together

// CHECK: 16 groups run together
// ALONE: work-items at once

void step(global float *data, local float *shared)
{
    float x = data[get_global_id(0)];
    for (int i = 0; i < 500; i++)
        x = x * x + 0.2f;
    shared[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = shared[0] - x;
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void joins_after_work(global float *data)
{
    local float shared[3];
    step(data, shared);
}

kernel void joins_in_a_loop(global float *data, global const int *count)
{
    local float shared[2];
    for (int i = 0; i < *count; i++)
        step(data, shared);
}

kernel void parts_by_its_id(global float *data)
{
    local float shared[2];
    if (get_group_id(0) & 1)
        step(data, shared);
}

kernel void parts_by_its_local_memory(global float *data)
{
    local float shared[2];
    do
        step(data, shared);
    while (shared[1] < 0);
}

kernel void parts_after_a_flag(global float *data, global atomic_int *is_ready)
{
    local float shared[2];
    step(data, shared);
    if (atomic_load(is_ready))
        data[get_global_id(0)] += data[0];
}

kernel void parts_for_a_collective(global float *data)
{
    local float shared[2];
    step(data, shared);
    data[get_global_id(0)] = work_group_reduce_max(data[get_global_id(0)]);
}
