; Branches pass by an empty block that they share. One whose edges then meet becomes a select.
; RUN: weftc --only detours --print-after detours --isa avx2 --tuned %s | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @empty
; CHECK: load float, ptr addrspace(1)
; CHECK-NEXT: fcmp
; CHECK-NEXT: select
define spir_kernel void @empty(ptr addrspace(1) %out, float %room, float %best) {
  %misses = fcmp olt float %room, 0.0
  br i1 %misses, label %skip, label %test
test:
  %near = load float, ptr addrspace(1) %out
  %is_far = fcmp ogt float %near, %best
  br i1 %is_far, label %skip, label %join
skip:
  br label %join
join:
  %result = phi float [ %best, %skip ], [ %near, %test ]
  store float %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @busy
; CHECK-NOT: select
; CHECK: ret void
define spir_kernel void @busy(ptr addrspace(1) %out, float %room, float %best) {
  %misses = fcmp olt float %room, 0.0
  br i1 %misses, label %skip, label %test
test:
  %near = load float, ptr addrspace(1) %out
  %is_far = fcmp ogt float %near, %best
  br i1 %is_far, label %skip, label %join
skip:
  store volatile float 0.0, ptr addrspace(1) %out
  br label %join
join:
  %result = phi float [ %best, %skip ], [ %near, %test ]
  store float %result, ptr addrspace(1) %out
  ret void
}
