; Each stream is fetched ahead if there are many. Accesses near each other count as one.
; RUN: weftc --only unroll,prefetch-streams --print-after prefetch-streams --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --arg 1=20 --arg 2=100000 %s | FileCheck %s --check-prefix=MANY
; RUN: weftc --only unroll,prefetch-streams --print-after prefetch-streams --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --arg 1=4 --arg 2=100000 %s | FileCheck %s --implicit-check-not=llvm.prefetch
; RUN: weftc --only unroll,prefetch-streams --print-after prefetch-streams --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --arg 1=20 --arg 2=64 %s | FileCheck %s --implicit-check-not=llvm.prefetch
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; MANY-COUNT-20: call void @llvm.prefetch
; CHECK-COUNT-4: store float
define spir_kernel void @planes(ptr addrspace(1) %out, i64 %planes, i64 %size) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %start = mul i64 %k, %size
  %index = add i64 %start, %id
  %place = getelementptr float, ptr addrspace(1) %out, i64 %index
  store float 1.0, ptr addrspace(1) %place
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, %planes
  br i1 %again, label %loop, label %done
done:
  ret void
}
