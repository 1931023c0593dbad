// Without mask registers, a masked store to local or private memory is a load, a blend and a store.
// RUN: weftc --isa avx2 --tuned --local 64 --even --narrow --kernel raise --options -DT=uint -S %s | FileCheck %s
// RUN: weftc --isa avx2 --tuned --local 64 --even --narrow --kernel raise --options -DT=uchar --print-after clean-up %s | FileCheck %s --check-prefix IR
// RUN: weftc --isa sse4.2 --tuned --local 64 --even --narrow --kernel raise --options -DT=uint --print-after clean-up %s | FileCheck %s --check-prefix IR
// RUN: weftc --isa avx512 --tuned --local 64 --even --narrow --kernel raise --options -DT=uint --print-after clean-up %s | FileCheck %s --check-prefix MASKED
// RUN: weftc --isa avx2 --tuned --local 64 --even --narrow --kernel keep_least --options -DT=uint --print-after clean-up %s | FileCheck %s --check-prefix PRIVATE

// CHECK: vblendvps
// The window may reach into another object, so it has no alias facts.
// IR: %[[FOUND:[0-9a-z._]+]] = load volatile <{{[0-9]+}} x i{{8|32}}>, ptr addrspace(3) %[[PLACE:[0-9a-z._]+]], align 1{{$}}
// IR-NEXT: %[[BLEND:[0-9a-z._]+]] = select {{.*}} %[[FOUND]]
// IR-NEXT: store {{.*}} %[[BLEND]], ptr addrspace(3) %[[PLACE]], align 1{{$}}
// MASKED-NOT: load volatile
// MASKED: llvm.masked.store.{{.*}}.p3
kernel void raise(global T *data, local T *tile)
{
    size_t i = get_local_id(0);
    tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    T other = data[i + 64];
    if (other > 9)
        tile[i] = other;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = tile[63 - i];
}

// PRIVATE: %[[FOUND:[0-9a-z._]+]] = load volatile <8 x i32>, ptr %[[PLACE:[0-9a-z._]+]], align {{[0-9]+$}}
// PRIVATE-NEXT: %[[BLEND:[0-9a-z._]+]] = select {{.*}} %[[FOUND]]
// PRIVATE-NEXT: store <8 x i32> %[[BLEND]], ptr %[[PLACE]]
kernel void keep_least(global T *data, int count, int wanted)
{
    T least[200];
    size_t i = get_global_id(0);
    for (int k = 0; k < count; k++)
        least[k] = data[k];
    for (int k = 0; k < count; k++)
        if (data[i + k] < least[k])
            least[k] = data[i + k + 1] * 3;
    data[i] = least[wanted];
}
