; LLVM stores four bytes here, where one is asked for. When this check fails, LLVM is mended, and
; codegen/masked_accesses.c need not fence stores.
; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v4 %s -o - | FileCheck %s

; CHECK: vmovd %xmm0, (%rdi)
define void @f(ptr %p, <16 x i32> %a, <16 x i32> %b) {
  %m = mul <16 x i32> %a, %b
  %t = trunc <16 x i32> %m to <16 x i8>
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %t, ptr %p, <16 x i1> <i1 true, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false>)
  ret void
}
