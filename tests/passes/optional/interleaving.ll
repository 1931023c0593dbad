; The work-items' copies of an array are interleaved, unless an access may straddle two elements.
; RUN: weftc --only interleaving --print-after private-arrays --isa avx2 --kernel aligned %s | FileCheck %s --check-prefix=INTERLEAVED
; RUN: weftc --only interleaving --print-after private-arrays --isa avx2 --kernel straddles %s | FileCheck %s --implicit-check-not=!weft.interleaved
target triple = "spir64-unknown-unknown"

; INTERLEAVED: load i32, ptr %{{.*}} !weft.interleaved
; CHECK: load i32, ptr %
define spir_kernel void @aligned(ptr addrspace(1) %out, i64 %i) {
  %array = alloca [200 x i32]
  %place = getelementptr i32, ptr %array, i64 %i
  %x = load i32, ptr %place
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @straddles(ptr addrspace(1) %out, i64 %i) {
  %array = alloca [200 x i32]
  %place = getelementptr i16, ptr %array, i64 %i
  %x = load i32, ptr %place
  store i32 %x, ptr addrspace(1) %out
  ret void
}
