; A small table is held in registers, if it is padded so that they can be filled.
; RUN: weftc --only look-ups --print-after vectorize --isa avx512 --lanes 16 --tuned --narrow --even --local 64 --padded %s | FileCheck %s --check-prefix=PERMUTES --implicit-check-not=gather
; RUN: weftc --only look-ups --print-after vectorize --isa avx512 --lanes 16 --tuned --narrow --even --local 64 %s | FileCheck %s --check-prefix=GATHERS --implicit-check-not=vperm
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; PERMUTES: call {{.*}}vperm
; GATHERS: call {{.*}}gather
define spir_kernel void @look_up(ptr addrspace(1) %data, ptr addrspace(1) %table) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %x = load i32, ptr addrspace(1) %place
  %index = and i32 %x, 63
  %entry = getelementptr i32, ptr addrspace(1) %table, i32 %index
  %y = load i32, ptr addrspace(1) %entry
  store i32 %y, ptr addrspace(1) %place
  ret void
}
