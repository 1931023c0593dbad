; After a barrier, an address that one branch needs is computed there. Nothing moves in the first region.
; RUN: weftc --only sink-in-regions --print-after sink-in-regions --narrow --even --local 64 %s | FileCheck %s
target triple = "spir64-unknown-unknown"
declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32)

; CHECK-LABEL: define void @region
; CHECK: xor i64 {{.*}}, 5
; CHECK: br i1
; CHECK: store i32 1
; CHECK-LABEL: define void @region
; CHECK-NOT: xor
; CHECK: br i1
; CHECK: xor i64 {{.*}}, 5
; CHECK: store i32 2
define spir_kernel void @twice(ptr addrspace(1) %data) {
entry:
  %id = call i64 @_Z12get_local_idj(i32 0)
  %partner = xor i64 %id, 5
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %partner
  %is_low = icmp ult i64 %id, 20
  br i1 %is_low, label %first, label %between
first:
  store i32 1, ptr addrspace(1) %place
  br label %between
between:
  call void @_Z7barrierj(i32 2)
  br i1 %is_low, label %second, label %done
second:
  store i32 2, ptr addrspace(1) %place
  br label %done
done:
  ret void
}
