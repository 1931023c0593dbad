// Scalars that cross a barrier share one block of the stack. An array keeps a variable of its own.
// RUN: weftc --tuned --even --isa avx2 --kernel scalars --local 64 --print-after entry %s | FileCheck %s --check-prefix=BLOCK --implicit-check-not="alloca [{{[0-9]+}} x i64]"
// RUN: weftc --tuned --even --isa avx2 --kernel array --local 64 --print-after entry %s | FileCheck %s --check-prefix=APART

// BLOCK: alloca [1{{[0-9][0-9][0-9]}} x i8]
kernel void scalars(global long *p, global long *q)
{
    size_t i = get_global_id(0);
    long a = p[i], b = q[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[i ^ 1] = a;
    q[i ^ 1] = b;
}

// APART: alloca [{{[0-9]+}} x [
kernel void array(global int *p)
{
    int seen[100] = {0};
    size_t i = get_global_id(0);
    seen[p[i]] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[i] = seen[p[i ^ 1]];
}

// Only tuned vector code with 16 registers gives up a general one to align its spills.
// RUN: weftc --tuned --isa avx2 --kernel scale -S %s | FileCheck %s --check-prefix=ALIGNED
// RUN: for how in "--isa avx2" "--tuned --isa avx2 --lanes 1" "--tuned --isa avx512"; do weftc $how --kernel scale -S %s | FileCheck %s --check-prefix=FREE --implicit-check-not="%rsp, %rbp"; done

// ALIGNED: movq %rsp, %rbp
// FREE: mul{{[ps]}}s
kernel void scale(global float *p)
{
    p[get_global_id(0)] *= 3;
}
