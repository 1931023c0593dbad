// A divisor that could trap is guarded, and the guard folds once the divisor is known.
// RUN: weftc --print-after guard-division %s | FileCheck %s
// RUN: weftc --arg 1=7 --arg 2=9 --print-after optimize %s | FileCheck %s --check-prefix=KNOWN --implicit-check-not=freeze

// CHECK: %[[SAFE:[0-9]+]] = select i1 %{{[0-9]+}}, i32 1, i32 %
// CHECK: sdiv i32 %{{[0-9]+}}, %[[SAFE]]
// CHECK: %[[POSITIVE:[0-9]+]] = call i32 @llvm.umax.i32(i32 %{{[0-9]+}}, i32 1)
// CHECK: urem i32 %{{[0-9]+}}, %[[POSITIVE]]
// CHECK: sdiv i32 %{{[0-9]+}}, 3
// KNOWN: sdiv i32 %{{[0-9]+}}, 7
// KNOWN: urem i32 %{{[0-9]+}}, 9
kernel void divide(global int *data, int divisor, uint modulus)
{
    data[0] /= divisor;
    data[1] %= modulus;
    data[2] /= 3;
}
