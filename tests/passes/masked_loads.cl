// A masked load stays an instruction of its own, whatever its size.
// RUN: weftc --isa avx512 --lanes 16 --tuned --options -DT=ulong -S %s | FileCheck %s
// RUN: weftc --isa avx512 --lanes 4 --tuned --options -DT=uint -S %s | FileCheck %s
// RUN: weftc --isa avx512 --lanes 2 --tuned --options -DT=uchar -S %s | FileCheck %s
// RUN: weftc --isa avx512 --lanes 16 --tuned --options -DT=uint --print-after masked-accesses %s | FileCheck %s --check-prefix IR

// CHECK-NOT: vpand{{.*\(%r[^is].*%k}}
// CHECK: vmov{{.*\(%r.*%k}}
// CHECK-NOT: vpand{{.*\(%r[^is].*%k}}
// IR: %[[LOAD:[0-9a-z._]+]] = {{.*}}@llvm.masked.load.v16i32
// IR-NEXT: %[[FLOATS:[0-9]+]] = bitcast <16 x i32> %[[LOAD]] to <16 x float>
// IR-NEXT: @llvm.arithmetic.fence.v16f32(<16 x float> %[[FLOATS]])
kernel void low_bits(global T *out, global const T *in, global const T *wanted)
{
    size_t i = get_global_id(0);
    T value = wanted[i];
    if (value > 9)
        value = in[i] & 7;
    out[i] = value;
}
