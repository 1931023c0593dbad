; A loop that retries a compare-exchange moves into a function. One that waits for a lock stays.
; RUN: weftc --only retries --print-after retries --isa avx2 --kernel update %s | FileCheck %s --check-prefix=MOVED
; RUN: weftc --only retries --print-after retries --isa avx2 --kernel lock %s | FileCheck %s --check-prefix=STAYS
; RUN: weftc --only retries --print-after retries --isa avx2 --kernel adds_zero %s | FileCheck %s --check-prefix=LOADS --implicit-check-not=atomicrmw
; RUN: weftc --only retries --print-after retries --isa avx2 --kernel may_give_up %s | FileCheck %s --check-prefix=LOCKS
target triple = "spir64-unknown-unknown"

; LOADS: load atomic
define spir_kernel void @adds_zero(ptr addrspace(1) %place) {
entry:
  br label %loop
loop:
  %old = atomicrmw add ptr addrspace(1) %place, i32 0 monotonic
  %new = mul i32 %old, 3
  %pair = cmpxchg ptr addrspace(1) %place, i32 %old, i32 %new monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; LOCKS: define internal
; LOCKS: atomicrmw
define spir_kernel void @may_give_up(ptr addrspace(1) %place) {
entry:
  br label %loop
loop:
  %old = atomicrmw add ptr addrspace(1) %place, i32 0 monotonic
  %is_large = icmp ugt i32 %old, 99
  br i1 %is_large, label %done, label %attempt
attempt:
  %pair = cmpxchg ptr addrspace(1) %place, i32 %old, i32 99 monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; MOVED: define void @update
; MOVED-NOT: cmpxchg
; MOVED: define internal
; MOVED: cmpxchg
define spir_kernel void @update(ptr addrspace(1) %place) {
entry:
  br label %loop
loop:
  %old = phi i32 [ 0, %entry ], [ %found, %loop ]
  %new = mul i32 %old, 3
  %pair = cmpxchg ptr addrspace(1) %place, i32 %old, i32 %new monotonic monotonic
  %found = extractvalue { i32, i1 } %pair, 0
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; STAYS: define void @lock
; STAYS-NOT: define
; STAYS: cmpxchg
define spir_kernel void @lock(ptr addrspace(1) %place) {
entry:
  br label %loop
loop:
  %pair = cmpxchg ptr addrspace(1) %place, i32 0, i32 1 monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}
