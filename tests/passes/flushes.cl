// Only arithmetic on what may be subnormal is guarded, and a guard costs an instruction only where its operation has gone.
// RUN: weftc --isa avx2 --options -cl-denorms-are-zero --print-after guard-flushes %s | FileCheck %s --check-prefix=GUARDED
// RUN: weftc --isa avx2 --options -cl-denorms-are-zero --tuned --print-after lower-flushes %s | FileCheck %s --check-prefix=LOWERED --implicit-check-not='call {{.*}}lanewise_flush'
// RUN: weftc --isa avx2 --print-after guard-flushes %s | FileCheck %s --check-prefix=KEPT --implicit-check-not=lanewise_flush
// RUN: weftc --isa neon --options -cl-denorms-are-zero --print-after guard-flushes %s | FileCheck %s --check-prefix=KEPT --implicit-check-not=lanewise_flush

// GUARDED: [[QUOTIENT:%[0-9]+]] = fdiv float
// GUARDED-NEXT: call float @__weft_lanewise_flush_float(float [[QUOTIENT]])
// GUARDED-NEXT: fadd float
// GUARDED-NOT: call float @__weft_lanewise_flush
// LOWERED-NOT: fmul
// LOWERED: call <8 x float> @llvm.experimental.constrained.fdiv
// LOWERED-NOT: fmul
// KEPT: fdiv float
kernel void scale(global float *data, float divisor)
{
    data[get_global_id(0)] = data[get_global_id(0)] / divisor + 3;
}
