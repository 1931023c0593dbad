// A narrowing store by one lane is as narrow as the source says.
// RUN: for types in uchar=uint uchar=ulong uchar=ushort; do weftc --isa avx512 --tuned --narrow --even --distinct --local 16 --options "-DT=${types%=*} -DWIDE=${types#*=}" -S %s | FileCheck %s --check-prefixes CHECK,BYTE; done
// RUN: for types in ushort=uint ushort=ulong; do weftc --isa avx512 --tuned --narrow --even --distinct --local 16 --options "-DT=${types%=*} -DWIDE=${types#*=}" -S %s | FileCheck %s --check-prefixes CHECK,SHORT; done

// CHECK-NOT: {{vmov[dq] %xmm[0-9]+, [0-9]*\(%r[^s]}}
// BYTE: {{vpextrb|movb}}
// SHORT: {{vpextrw|movw}}
// CHECK-NOT: {{vmov[dq] %xmm[0-9]+, [0-9]*\(%r[^s]}}
kernel void leaders(global T *out, global const WIDE *in)
{
    size_t id = get_global_id(0);
    if (get_local_id(0) == 0)
        out[id] = in[id] * in[id] + 3;
}
