; A search does not load its best element again, unless a store may have changed it.
; RUN: weftc --only separate,best-elements --print-after best-elements --isa avx2 --tuned --narrow --distinct %s | FileCheck %s --check-prefix=KEPT
; RUN: weftc --only separate,best-elements --print-after best-elements --isa avx2 --tuned --narrow %s | FileCheck %s --check-prefix=RELOADED --implicit-check-not="phi float"
target triple = "spir64-unknown-unknown"

; KEPT: load float
; KEPT: phi float
; KEPT: load float
; KEPT-NOT: load float
; RELOADED-COUNT-2: load float
define spir_kernel void @least(ptr addrspace(1) %row, ptr addrspace(1) %ranks, i64 %length) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %better, %loop ]
  %place = getelementptr float, ptr addrspace(1) %row, i64 %i
  %best_place = getelementptr float, ptr addrspace(1) %row, i64 %best
  %x = load float, ptr addrspace(1) %place
  %least = load float, ptr addrspace(1) %best_place
  %is_less = fcmp olt float %x, %least
  %better = select i1 %is_less, i64 %i, i64 %best
  store i64 %better, ptr addrspace(1) %ranks
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %length
  br i1 %again, label %loop, label %done
done:
  ret void
}
