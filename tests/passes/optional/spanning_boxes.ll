; A box spans groups, so that the local id is only a part of the position, unless they have local memory.
; RUN: weftc --only spanning-boxes --print-after place --isa avx2 --tuned --narrow --even --local 64 --kernel apart %s | FileCheck %s --check-prefix=SPANS
; RUN: weftc --only spanning-boxes --print-after place --isa avx2 --tuned --narrow --even --local 64 --kernel shares %s | FileCheck %s --implicit-check-not="and i32"
target triple = "spir64-unknown-unknown"
declare i64 @_Z12get_local_idj(i32)

; SPANS: and i32 %{{.*}}, 63
; CHECK: @__weft_position
define spir_kernel void @apart(ptr addrspace(1) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @shares(ptr addrspace(3) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  store i64 %id, ptr addrspace(3) %out
  ret void
}
