; An index that an optimizer wrote as shifts, or a counter that it widened, is an int again.
; RUN: weftc --only sign-extensions --print-after sign-extensions --isa avx2 %s | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @shifts
; CHECK: %[[LOW:[0-9]+]] = trunc i64 %{{.*}} to i32
; CHECK: %[[INDEX:[0-9]+]] = add i32 %[[LOW]], -1
; CHECK: %[[WIDE:[0-9]+]] = sext i32 %[[INDEX]] to i64
; CHECK: shl i64 %[[WIDE]], 2
; With bits in the lower half, the shift stays.
; CHECK: ashr i64 %{{.*}}, 31
define spir_kernel void @shifts(ptr addrspace(1) %out, i64 %id) {
  %high = shl i64 %id, 32
  %before = add i64 %high, -4294967296
  %offset = ashr i64 %before, 30
  store volatile i64 %offset, ptr addrspace(1) %out
  %mixed = add i64 %high, 5
  %other = ashr i64 %mixed, 31
  store volatile i64 %other, ptr addrspace(1) %out
  ret void
}

; The second counter keeps a bit too many.
; CHECK-LABEL: @counters
; CHECK: %[[COUNTER:[0-9]+]] = phi i32
; CHECK-NOT: phi i32
; CHECK: zext i32 %[[COUNTER]] to i64
; CHECK: and i64 %{{.*}}, 8589934591
define spir_kernel void @counters(i64 %step) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %k = phi i64 [ 0, %entry ], [ %k.next, %loop ]
  %i.low = and i64 %i, 4294967295
  %k.low = and i64 %k, 8589934591
  %i.next = add i64 %i.low, %step
  %k.next = add i64 %k.low, %step
  %again = icmp eq i64 %i.next, %k.next
  br i1 %again, label %loop, label %done
done:
  ret void
}
