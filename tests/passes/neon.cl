// Every benchmark workload compiles and links for AArch64, and arithmetic fills NEON's vectors.
// RUN: weftc --isa neon -S %s | FileCheck %s
// RUN: for workload in "$(dirname %s)"/../../bench/workloads/*.cl; do weftc --isa neon --options "$(sed -n 's,^//: options ,,p' "$workload")" "$workload"; done

// CHECK: fmla v{{[0-9]+}}.4s
kernel void scale(global float *data, float factor)
{
    size_t i = get_global_id(0);
    data[i] = data[i] * factor + 1;
}
