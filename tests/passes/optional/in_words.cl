// Bytes that are cut from words, and end as words, are never packed. Those that are stored have to be.
// RUN: weftc --tuned --print-after in-words --isa avx2 --lanes 8 --kernel blend %s | FileCheck %s --check-prefix=WORDS --implicit-check-not="call <8 x i8>"
// RUN: weftc --tuned --print-after in-words --isa avx2 --lanes 8 --kernel keep %s | FileCheck %s --check-prefix=BYTES --implicit-check-not="call <32 x i8>"

// WORDS: call <32 x i8> @llvm.uadd.sat
kernel void blend(global int *a, global int *b)
{
    size_t i = get_global_id(0);
    a[i] = add_sat((uchar)a[i], (uchar)b[i]);
}

// BYTES: call <8 x i8> @llvm.uadd.sat
kernel void keep(global int *a, global int *b, global uchar *bytes)
{
    size_t i = get_global_id(0);
    a[i] = bytes[i] = add_sat((uchar)a[i], (uchar)b[i]);
}
