; Loads from one row share wide loads, unless a store between them may change the row.
; RUN: weftc --only separate,bundles --print-after vectorize --isa avx2 --lanes 8 --narrow --distinct %s | FileCheck %s --check-prefix=ROWS
; RUN: weftc --only separate,bundles --print-after vectorize --isa avx2 --lanes 8 --narrow %s | FileCheck %s --implicit-check-not="load <2 x i32>"
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; ROWS-COUNT-8: load <2 x i32>, ptr addrspace(1)
; CHECK: masked.store
define spir_kernel void @pairs(ptr addrspace(1) %indices, ptr addrspace(1) %pairs, ptr addrspace(1) %out) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i64, ptr addrspace(1) %indices, i64 %id
  %index = load i64, ptr addrspace(1) %own
  %first = getelementptr [2 x i32], ptr addrspace(1) %pairs, i64 %index
  %second = getelementptr i32, ptr addrspace(1) %first, i64 1
  %x = load i32, ptr addrspace(1) %first
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %x, ptr addrspace(1) %place
  %y = load i32, ptr addrspace(1) %second
  store i32 %y, ptr addrspace(1) %place
  ret void
}
