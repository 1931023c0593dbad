// With AVX2, a transpose crosses the halves of its registers once, not in each round.
// RUN: weftc --isa avx2 --tuned --local 64 --even --narrow --distinct -S %s | FileCheck %s --implicit-check-not vpermpd

// CHECK: vshufps
kernel void spread(global const float8 *rows, global float *out)
{
    float8 row = rows[get_global_id(0)];
    out[get_global_id(0)] = (row.s0 - row.s3) / (row.s1 - row.s7) + (row.s2 - row.s4) / (row.s5 - row.s6);
}
