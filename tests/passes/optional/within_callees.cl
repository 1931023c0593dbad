// LLVM vectorizes the loop of a kept function that work-items call one at a time. Not so where one lane is asked for.
// RUN: weftc --skip inline-more --print-after within-callees --isa avx2 --tuned --narrow --even --local 64 %s | FileCheck %s --check-prefix=WITHIN
// RUN: weftc --skip inline-more --print-after within-callees --isa avx2 --tuned --narrow --even --local 64 --lanes 1 %s | FileCheck %s --implicit-check-not="x i32>"

// WITHIN-LABEL: define internal void @own.fill(
// WITHIN: store <{{[0-9]+}} x i32>
// CHECK: store i32
__attribute__((noinline)) void fill(global int *row, long length)
{
    for (long k = 0; k < length; k++)
        row[k] = 1;
}

kernel void own(global int *first, global int *second, long length)
{
    fill(first + get_global_id(0) * length, length);
    fill(second + get_global_id(0) * length, length);
}
