// Contraction and fast-math rewrites happen once, and no flag is left for a variant to act on.
// RUN: weftc --isa avx2 --print-after settle-math %s | FileCheck %s --check-prefix=FUSED
// RUN: weftc --isa sse4.2 --print-after settle-math %s | FileCheck %s --check-prefix=APART --implicit-check-not=@llvm.fma.
// RUN: weftc --isa avx2 --options -cl-fast-relaxed-math --print-after settle-math %s | FileCheck %s --check-prefix=FAST

// FUSED: call float @llvm.fma.f32
// FUSED: fmul float
// FUSED: fsub float
// FUSED: fdiv float
// APART: fmul float
// APART-NEXT: fadd float
// FAST-COUNT-2: call float @llvm.fma.f32
// FAST: fmul float %{{[0-9]+}}, 0x3FD5555560000000
kernel void combine(global float *data)
{
    data[0] = data[1] * data[2] + data[3];
    float product = data[4] * data[5];
    data[6] -= product;
    data[7] /= 3;
}
