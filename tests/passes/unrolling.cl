// Long loops over a private array are unrolled only while the kernel stays small. Either way has a challenger.
// RUN: weftc --print-after reoptimize --tuned --options -DPASSES=1 %s 2>&1 | FileCheck %s --check-prefix=UNROLLED
// RUN: weftc --print-after reoptimize --tuned --options -DPASSES=1 --tiling rolled %s 2>&1 | FileCheck %s --check-prefix=ROLLED
// RUN: weftc --print-after reoptimize --tuned --options -DPASSES=3 %s 2>&1 | FileCheck %s --check-prefix=ROLLED
// RUN: weftc --print-after reoptimize --tuned --options -DPASSES=3 --tiling unrolled %s 2>&1 | FileCheck %s --check-prefix=UNROLLED

// UNROLLED: define void @mix
// UNROLLED-NOT: alloca
// ROLLED: alloca [100 x i32]
#define PASS                       \
    for (int i = 1; i < 100; i++)  \
        words[i] = (words[i] ^ words[i - 1] >> 3) * 5 + i;

kernel void mix(global uint *data)
{
    uint words[100] = {data[get_global_id(0)]};
    PASS
#if PASSES == 3
    PASS PASS
#endif
    data[get_global_id(0)] = words[99];
}
