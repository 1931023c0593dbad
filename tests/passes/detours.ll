; A second test that leaves by the same empty block as the first becomes a select.
; RUN: weftc --print-after reoptimize --tuned %s 2>&1 | FileCheck %s

; CHECK: load float, ptr addrspace(1)
; CHECK-NEXT: fcmp
; CHECK-NEXT: select
target triple = "spir64-unknown-unknown"

define spir_kernel void @nearest(ptr addrspace(1) %out, float %room, float %best) {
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
