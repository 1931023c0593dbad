// A variable that only some work-items set is zero in the others.
// RUN: weftc --print-after promote --kernel partly %s 2>&1 | FileCheck %s

// CHECK: phi float {{.*}}0.000000e+00
kernel void partly(global float *data, int count)
{
    float value;
    if (get_global_id(0) < count)
        value = data[get_global_id(0)];
    if (value > 0 && get_global_id(0) < count)
        data[get_global_id(0)] = 0;
}
