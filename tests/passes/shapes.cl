// Addresses that are affine in the lane become plain vector accesses, and others do not.
// RUN: weftc --print-after clean-up --isa avx512 --narrow --kernel consecutive %s 2>&1 | FileCheck %s --check-prefix=CONSECUTIVE --implicit-check-not=gather
// RUN: weftc --print-after clean-up --isa avx2 --narrow --kernel wrapping %s 2>&1 | FileCheck %s --check-prefix=WRAPPING --implicit-check-not=gather
// RUN: weftc --print-after clean-up --isa avx512 --narrow --kernel indirect %s 2>&1 | FileCheck %s --check-prefix=INDIRECT
// RUN: weftc --print-after clean-up --isa avx512 --narrow --kernel clamped %s 2>&1 | FileCheck %s --check-prefix=CLAMPED
// RUN: weftc --print-after clean-up --isa avx512 --narrow --kernel short_vectors %s 2>&1 | FileCheck %s --check-prefix=ROWS --implicit-check-not=gather --implicit-check-not=scatter
// RUN: weftc --print-after clean-up --isa avx512 --narrow --kernel private_array %s 2>&1 | FileCheck %s --check-prefix=PRIVATE --implicit-check-not=gather --implicit-check-not=scatter

// CONSECUTIVE: call <16 x float> @llvm.masked.load
// CONSECUTIVE: call void @llvm.masked.store.v16f32
kernel void consecutive(global float *data, int shift)
{
    int i = get_global_id(0);
    data[i] = data[i + shift];
}

// An unsigned index could wrap, but not inside a small buffer.
// WRAPPING: <8 x float>
kernel void wrapping(global float *out, global const float *in, uint shift)
{
    uint i = get_global_id(0);
    out[i] = in[i - shift];
}

// INDIRECT: call <16 x float> @llvm.masked.gather
kernel void indirect(global float *out, global const float *in, global const int *index)
{
    out[get_global_id(0)] = in[index[get_global_id(0)]];
}

// A test at run time chooses between the two.
// CLAMPED-DAG: call <16 x float> @llvm.masked.load
// CLAMPED-DAG: call <16 x float> @llvm.masked.gather
kernel void clamped(global float *out, global const float *in, int last)
{
    int i = get_global_id(0);
    out[i] = in[clamp(i - 1, 0, last)];
}

// ROWS-COUNT-4: call <16 x float> @llvm.masked.load
kernel void short_vectors(global float4 *points)
{
    float4 point = points[get_global_id(0)];
    points[get_global_id(0)] = point.yzwx * point.x;
}

// PRIVATE: <16 x i32>
kernel void private_array(global int *data, int count, int wanted)
{
    int history[32];
    int value = data[get_global_id(0)];
    for (int i = 0; i < count; i++)
        history[i] = value *= 3;
    data[get_global_id(0)] = history[wanted];
}
