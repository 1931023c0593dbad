// A variable that only some work-items set is zero in the others.
// RUN: weftc --print-after promote --kernel partly %s 2>&1 | FileCheck %s
// RUN: weftc --print-after reoptimize --tuned --kernel elements %s 2>&1 | FileCheck %s --check-prefix=ELEMENTS

// CHECK: phi float {{.*}}0.000000e+00
kernel void partly(global float *data, int count)
{
    float value;
    if (get_global_id(0) < count)
        value = data[get_global_id(0)];
    if (value > 0 && get_global_id(0) < count)
        data[get_global_id(0)] = 0;
}

// ELEMENTS-NOT: llvm.assume
// ELEMENTS: phi float {{.*}}0.000000e+00
kernel void elements(global float *data, global float *out, int count)
{
    float values[2];
    if (get_global_id(0) < count)
        for (int i = 0; i < 2; i++)
            values[i] = data[2 * get_global_id(0) + i];
    out[get_global_id(0)] = native_rsqrt(values[0]) + values[1];
}
