// Two vectors share the steps of a reduction over whole sub-groups, but not of one over clusters.
// RUN: weftc --options -cl-std=CL3.0 --tuned --even --local 256 --isa avx2 --kernel whole --print-after vectorize %s | FileCheck %s --check-prefix=PAIRS
// RUN: weftc --options -cl-std=CL3.0 --tuned --even --local 256 --isa avx2 --kernel clusters --print-after vectorize %s | FileCheck %s --check-prefix=APART --implicit-check-not="i32 3, i32 8,"

// PAIRS: shufflevector <8 x float> {{.*}} <i32 0, i32 1, i32 2, i32 3, i32 8, i32 9, i32 10, i32 11>
kernel void whole(global float *p)
{
    float sum = p[get_global_id(0)];
    for (int step = 0; step < 99; step++)
        sum = sub_group_reduce_add(sum * sum);
    p[get_global_id(0)] = sum;
}

// APART: shufflevector <8 x float> {{.*}} <i32 1, i32 0, i32 3, i32 2,
kernel void clusters(global float *p)
{
    float sum = p[get_global_id(0)];
    for (int step = 0; step < 99; step++)
        sum = sub_group_clustered_reduce_add(sum * sum, 2);
    p[get_global_id(0)] = sum;
}
