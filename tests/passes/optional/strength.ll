; Strength is reduced unless there are very many loops, as each barrier makes some.
; RUN: weftc --only strength --print-after strength --isa avx2 --tuned --lanes 1 %s | FileCheck %s --check-prefix=REDUCED
; RUN: sed "/REPEATED$/{$(printf 'p;%.0s' {2..70})}" %s > %t.ll
; RUN: weftc --only strength --print-after strength --isa avx2 --tuned --lanes 1 %t.ll | FileCheck %s --implicit-check-not=lsr.iv
target triple = "spir64-unknown-unknown"
declare void @_Z7barrierj(i32)

; REDUCED: %lsr.iv{{.*}} = phi
; CHECK: store volatile
define spir_kernel void @steps(ptr addrspace(1) %out) {
entry:
  call void @_Z7barrierj(i32 1) ; REPEATED
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr [3 x i32], ptr addrspace(1) %out, i64 %i
  store volatile i32 1, ptr addrspace(1) %place
  %next = add i64 %i, 1
  %again = icmp ne i64 %next, 1000
  br i1 %again, label %loop, label %done
done:
  ret void
}
