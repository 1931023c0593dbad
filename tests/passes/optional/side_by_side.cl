// Scalar code runs several work-items at once if each waits for its own results, unless they would part in a loop.
// RUN: weftc --report --isa avx2 --tuned --narrow --even --distinct --local 1 --global 64 --kernel checksum %s 2>&1 | FileCheck %s
// RUN: weftc --report --isa avx2 --tuned --narrow --even --distinct --local 1 --global 1 --kernel checksum %s 2>&1 | FileCheck %s --check-prefix=ALONE
// RUN: weftc --report --isa avx2 --tuned --narrow --even --distinct --local 1 --global 64 --options -DUNEVEN --kernel checksum %s 2>&1 | FileCheck %s --implicit-check-not=side --check-prefix=ANY

// CHECK: side by side in scalar code
// ALONE: one at a time
// ANY: work-items at once

kernel void checksum(global const uint *data, global const uint *tables, global uint *sums)
{
    global const uint *own = data + get_global_id(0) * 100000;
    uint sum = 0;
    for (int i = 0; i < 100000; i++) {
        sum ^= own[i];
        sum = tables[sum & 255] ^ tables[256 + (sum >> 8 & 255)] ^ tables[512 + (sum >> 16 & 255)] ^
              tables[768 + (sum >> 24)];
#ifdef UNEVEN
        if (!sum)
            break;
#endif
    }
    sums[get_global_id(0)] = sum;
}
