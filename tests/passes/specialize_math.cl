// Relaxed forms come in only with the option, and only for float. Each target keeps only its own paths.
// RUN: weftc --print-after relax-math %s 2>&1 | FileCheck %s --check-prefix=EXACT
// RUN: weftc --print-after relax-math --options -cl-fast-relaxed-math %s 2>&1 | FileCheck %s --check-prefix=RELAXED
// RUN: weftc --print-after inline --isa avx512 %s 2>&1 | FileCheck %s --check-prefix=AVX512 --implicit-check-not=__weft_target
// RUN: weftc --print-after inline --isa avx2 %s 2>&1 | FileCheck %s --check-prefix=AVX2 --implicit-check-not=scalef

// EXACT: call {{.*}} @_Z3expDv4_f(
// RELAXED: call {{.*}} @_Z10native_expDv4_f(
// RELAXED: call {{.*}} @_Z3expd(
// AVX512: call float @__weft_lanewise_scalef_float(
// AVX2: define
kernel void grow(global float4 *narrow, global double *wide)
{
    *narrow = exp(*narrow);
    *wide = exp(*wide);
}
