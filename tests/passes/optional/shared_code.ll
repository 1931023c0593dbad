; Code after many conditional barriers gets a region of its own, rather than a copy in each.
; RUN: for n in 2 12; do awk -v n=$n '/doneN:/ { for (i = 1; i <= n; i++) { s = $0; gsub(/N/, i, s); print s } next } 1' %s > %t$n.ll; done
; RUN: weftc --only shared-code --print-after regions --isa avx2 %t2.ll | grep -c "store volatile i32 77" | grep -x 3
; RUN: weftc --only shared-code --print-after regions --isa avx2 %t12.ll | grep -c "store volatile i32 77" | grep -x "[1-6]"
; RUN: weftc --skip all --print-after regions --isa avx2 %t12.ll | grep -c "store volatile i32 77" | grep -x 13
target triple = "spir64-unknown-unknown"
declare void @_Z7barrierj(i32)

define spir_kernel void @steps(ptr addrspace(1) %out, i32 %step) {
  %isN = icmp eq i32 %step, N  br i1 %isN, label %waitN, label %doneN  waitN: call void @_Z7barrierj(i32 1)  br label %doneN  doneN:
  store volatile i32 77, ptr addrspace(1) %out
  ret void
}
