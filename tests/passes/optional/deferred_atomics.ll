; Updates go to a cache only if nobody can tell when they land.
; RUN: weftc --only deferred-atomics --print-after deferred-atomics --isa avx2 --tuned --narrow --even --local 64 --distinct --padded --kernel blind %s | FileCheck %s --check-prefix=DEFERRED
; RUN: weftc --only deferred-atomics --print-after deferred-atomics --isa avx2 --tuned --narrow --even --local 64 --distinct --padded --kernel blind --tiling direct %s | FileCheck %s --implicit-check-not="[4096 x"
; RUN: weftc --only deferred-atomics --print-after deferred-atomics --isa avx2 --tuned --narrow --even --local 64 --distinct --kernel blind %s | FileCheck %s --implicit-check-not="[4096 x"
; RUN: for kernel in looks mixes orders; do weftc --only deferred-atomics --print-after deferred-atomics --isa avx2 --tuned --narrow --even --local 64 --distinct --padded --kernel $kernel %s | FileCheck %s --implicit-check-not="[4096 x"; done
target triple = "spir64-unknown-unknown"

; DEFERRED: alloca [4096 x ptr
; CHECK: atomicrmw add
define spir_kernel void @blind(ptr addrspace(1) %bins, ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(1) %bins, i32 1 monotonic
  ret void
}

define spir_kernel void @looks(ptr addrspace(1) %bins, ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(1) %bins, i32 1 monotonic
  %seen = load i32, ptr addrspace(1) %bins
  store i32 %seen, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @mixes(ptr addrspace(1) %bins, ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(1) %bins, i32 1 monotonic
  atomicrmw max ptr addrspace(1) %bins, i32 9 monotonic
  ret void
}

define spir_kernel void @orders(ptr addrspace(1) %bins, ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(1) %bins, i32 1 release
  ret void
}
