; Regions get functions of their own only if there are very many. The marked line is repeated to make them.
; RUN: weftc --only outline --print-after outline --isa avx2 --lanes 1 %s | FileCheck %s --implicit-check-not=define
; RUN: sed "/REPEATED$/{$(printf 'p;%.0s' {2..70})}" %s > %t.ll
; RUN: weftc --only outline --print-after outline --isa avx2 --lanes 1 %t.ll | FileCheck %s --check-prefixes=CHECK,MANY
target triple = "spir64-unknown-unknown"
declare void @_Z7barrierj(i32)

; CHECK: define {{.*}} @steps
; MANY-COUNT-70: define internal
define spir_kernel void @steps(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(1) %out  call void @_Z7barrierj(i32 1) ; REPEATED
  ret void
}
