// Three loads by one index are made lane by lane. Two, or volatile ones, stay gathers.
// RUN: weftc --print-after vectorize --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel three %s | FileCheck %s --implicit-check-not="call{{.*}}gather"
// RUN: weftc --print-after vectorize --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel two %s | FileCheck %s --check-prefix=GATHERS
// RUN: weftc --print-after vectorize --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel watched %s | FileCheck %s --check-prefix=GATHERS

// CHECK: insertelement <8 x float>
// GATHERS: call {{.*}}gather

kernel void three(global float *out, global const int *near, global const float *x, global const float *y)
{
    int at = near[get_global_id(0)];
    if (at >= 0)
        out[get_global_id(0)] = x[at] + y[at] + y[at + 5000];
}

kernel void two(global float *out, global const int *near, global const float *x, global const float *y)
{
    int at = near[get_global_id(0)];
    out[get_global_id(0)] = x[at] + y[at] + y[at / 2];
}

kernel void watched(global float *out, global const int *near, volatile global const float *x)
{
    int at = near[get_global_id(0)];
    out[get_global_id(0)] = x[at] + x[at + 5000] + x[at + 9000];
}
