; A loop is unrolled if its trips are known and few.
; RUN: weftc --only unroll --print-after unroll --isa avx2 --tuned --arg 1=4 %s | FileCheck %s --check-prefix=UNROLLED --implicit-check-not=phi
; RUN: weftc --only unroll --print-after unroll --isa avx2 --tuned --arg 1=1000 %s | FileCheck %s --check-prefix=ROLLED
; RUN: weftc --only unroll --print-after unroll --isa avx2 --tuned %s | FileCheck %s --check-prefix=ROLLED
target triple = "spir64-unknown-unknown"

; UNROLLED-COUNT-4: store volatile i32 {{[0-3]}},
; ROLLED: phi
; ROLLED: store volatile
; ROLLED-NOT: store
define spir_kernel void @count(ptr addrspace(1) %out, i32 %trips) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %done
done:
  ret void
}
