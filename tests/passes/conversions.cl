// A conversion to an integer makes only those tests that its operand's bounds leave open.
// RUN: weftc --print-after conversions --kernel unbounded %s 2>&1 | FileCheck %s --check-prefixes=LOW,HIGH,NAN
// RUN: weftc --print-after conversions --kernel clamped %s 2>&1 | FileCheck %s --implicit-check-not=E0000000000000 --implicit-check-not="fcmp ord"
// RUN: weftc --print-after conversions --kernel lets_nan_pass %s 2>&1 | FileCheck %s --check-prefix=NAN --implicit-check-not=E0000000000000
// RUN: weftc --print-after conversions --kernel clamped_too_high %s 2>&1 | FileCheck %s --check-prefix=HIGH
// RUN: weftc --print-after conversions --kernel there_and_back %s 2>&1 | FileCheck %s --check-prefix=BACK --implicit-check-not="= fptosi"
// RUN: weftc --print-after conversions --kernel back_as_another_type %s 2>&1 | FileCheck %s
// RUN: weftc --print-after conversions --kernel narrow %s 2>&1 | FileCheck %s --check-prefixes=HIGH,CHECK --implicit-check-not="select {{.*}} i32"

// LOW: fcmp ogt float %{{.*}}, 0xC1E0000000000000
// HIGH: fcmp oge float %{{.*}}, 0x41E0000000000000
// NAN: fcmp ord
// CHECK: fptosi
kernel void unbounded(global int *out, float x)
{
    *out = x;
}

kernel void narrow(global uchar *out, float x)
{
    *out = x;
}

// BACK: call double @llvm.trunc
kernel void there_and_back(global double *out, double x)
{
    *out = (int)x;
}

kernel void back_as_another_type(global float *out, double x)
{
    *out = (int)x;
}

kernel void clamped(global uchar *out, float x)
{
    *out = convert_uchar_sat_rte(x);
}

kernel void lets_nan_pass(global int *out, float x)
{
    x = x < 0 ? 0 : x;
    *out = x > 255 ? 255 : x;
}

kernel void clamped_too_high(global int *out, float x)
{
    x = x > 0 ? x : 0;
    *out = x < 0x1p31f ? x : 0x1p31f;
}
