; A long copy to or from private memory becomes a loop.
; RUN: weftc --only copies --print-after copies --isa avx2 %s | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @copies
; CHECK-NOT: call void @llvm.memcpy.p0
; A move may overlap, and a copy between buffers is best left to the C library.
; CHECK: call void @llvm.memmove.p0.p0
; CHECK: call void @llvm.memcpy.p1.p1
; CHECK: phi i64
; CHECK: load i32, ptr addrspace(1)
; CHECK: store i32
define spir_kernel void @copies(ptr addrspace(1) %in, ptr addrspace(1) %out, i64 %i) {
  %array = alloca [200 x i32]
  %inside = getelementptr i32, ptr %array, i64 %i
  call void @llvm.memcpy(ptr align 4 %inside, ptr addrspace(1) align 4 %in, i64 400, i1 false)
  call void @llvm.memmove(ptr align 4 %array, ptr align 4 %inside, i64 400, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %in, i64 400, i1 false)
  ret void
}
