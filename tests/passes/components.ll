; A store to components touches those alone, in each form that producers write it.
; RUN: weftc --print-after components --kernel rebuilt %s 2>&1 | FileCheck %s --check-prefix=REBUILT --implicit-check-not=store
; RUN: weftc --print-after components --kernel stale %s 2>&1 | FileCheck %s --check-prefix=STALE
; RUN: weftc --lanes 8 --kernel empty_member %s
target triple = "spir64-unknown-unknown"

; REBUILT: store i32
define spir_kernel void @rebuilt(ptr addrspace(1) %pair, i32 %x) {
  %old = load <2 x i32>, ptr addrspace(1) %pair
  %second = extractelement <2 x i32> %old, i32 1
  %half = insertelement <2 x i32> poison, i32 %x, i32 0
  %new = insertelement <2 x i32> %half, i32 %second, i32 1
  store <2 x i32> %new, ptr addrspace(1) %pair
  ret void
}

; What was loaded may have been overwritten, so it is put back.
; STALE: store <2 x i32>
define spir_kernel void @stale(ptr addrspace(1) %pair, ptr addrspace(1) %other, i32 %x) {
  %old = load <2 x i32>, ptr addrspace(1) %pair
  store i32 0, ptr addrspace(1) %other
  %new = insertelement <2 x i32> %old, i32 %x, i32 0
  store <2 x i32> %new, ptr addrspace(1) %pair
  ret void
}

declare i64 @_Z13get_global_idj(i32)

define spir_kernel void @empty_member(ptr addrspace(1) %records) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %record = getelementptr { i8, i32, {} }, ptr addrspace(1) %records, i64 %id
  %old = load { i8, i32, {} }, ptr addrspace(1) %record
  %new = insertvalue { i8, i32, {} } %old, i32 7, 1
  store { i8, i32, {} } %new, ptr addrspace(1) %record
  ret void
}
