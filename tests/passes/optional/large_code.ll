; A long block is cut, and many constants are loaded from a table. Each copy of the line has its number for N.
; RUN: for n in 9 600; do awk -v n=$n '/N\.0/ { for (i = 1; i <= n; i++) { s = $0; gsub(/N/, i, s); print s } next } 1' %s > %t$n.ll; done
; RUN: weftc --only large-code --print-after large-code --isa avx2 --lanes 1 %t9.ll | FileCheck %s --check-prefix=SMALL --implicit-check-not=@constants
; RUN: weftc --only large-code --print-after large-code --isa avx2 --lanes 1 %t600.ll | FileCheck %s --check-prefix=LARGE
target triple = "spir64-unknown-unknown"

; SMALL: fmul float %{{.*}}, 2.0
; SMALL-NOT: br
; SMALL: fmul float %{{.*}}, 9.0
; LARGE: @constants = private constant
; LARGE: fmul float %{{.*}}, %
; LARGE: br label
; LARGE: fmul float
define spir_kernel void @scale(ptr addrspace(1) %data) {
  %xN = load volatile float, ptr addrspace(1) %data  %yN = fmul float %xN, N.0  store volatile float %yN, ptr addrspace(1) %data
  ret void
}
