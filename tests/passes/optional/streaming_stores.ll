; Stores pass the caches by if their buffer is large, overlaps no other, and is not read.
; RUN: weftc --only streaming-stores --print-after streaming-stores --isa avx2 --tuned --narrow --even --local 64 --distinct --streaming --kernel fill %s | FileCheck %s --check-prefix=STREAMS
; RUN: weftc --only streaming-stores --print-after streaming-stores --isa avx2 --tuned --narrow --even --local 64 --distinct --kernel fill %s | FileCheck %s --implicit-check-not=nontemporal
; RUN: weftc --only streaming-stores --print-after streaming-stores --isa avx2 --tuned --narrow --even --local 64 --streaming --kernel fill %s | FileCheck %s --implicit-check-not=nontemporal
; RUN: weftc --only streaming-stores --print-after streaming-stores --isa avx2 --tuned --narrow --even --local 64 --distinct --streaming --kernel negate %s | FileCheck %s --implicit-check-not=nontemporal
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; STREAMS: store float {{.*}} !nontemporal
; CHECK: store float
define spir_kernel void @fill(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr float, ptr addrspace(1) %out, i64 %id
  %x = load float, ptr addrspace(1) %in
  store float %x, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @negate(ptr addrspace(1) %data) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr float, ptr addrspace(1) %data, i64 %id
  %x = load float, ptr addrspace(1) %place
  %y = fneg float %x
  store float %y, ptr addrspace(1) %place
  ret void
}
