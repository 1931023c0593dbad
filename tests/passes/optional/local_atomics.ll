; An atomic on local memory loses its lock. One on global memory keeps it.
; RUN: weftc --only local-atomics --print-after local-atomics --isa avx2 --lanes 1 %s | FileCheck %s --implicit-check-not="atomicrmw add ptr addrspace(3)"
target triple = "spir64-unknown-unknown"

; CHECK: load i32, ptr addrspace(3)
; CHECK: store i32 {{.*}} ptr addrspace(3)
; CHECK: atomicrmw add ptr addrspace(1)
define spir_kernel void @count(ptr addrspace(1) %total, ptr addrspace(3) %bin) {
  %old = atomicrmw add ptr addrspace(3) %bin, i32 1 monotonic
  atomicrmw add ptr addrspace(1) %total, i32 %old monotonic
  ret void
}
