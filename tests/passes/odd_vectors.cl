// LLVM vectorizes one work-item's bytes into a masked load of an odd length, which later passes must take.
// RUN: weftc --isa avx512 --tuned --narrow --even --distinct --local 1 --global 1 --print-after masked-accesses %s 2>&1 | FileCheck %s
// RUN: for isa in sse4.2 avx2 neon; do weftc --isa $isa --tuned --narrow --even --distinct --local 1 --global 1 %s; done

// CHECK: call <17 x i8> @llvm.masked.load
// CHECK: @llvm.arithmetic.fence.v9f16
kernel void low_bits(global uchar *out, global const uchar *in)
{
    vstore4((uchar4)(in[0], in[1], in[2], in[16]) & (uchar)1, 0, out);
}
