; A loop fetches ahead if its steps are long, unless all that it reads fits the cache.
; RUN: weftc --only prefetch --print-after prefetch --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel sums --arg 2=1 --arg 3=4096 %s | FileCheck %s --check-prefix=FAR
; RUN: weftc --only prefetch --print-after prefetch --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel sums --arg 2=1 --arg 3=8 %s | FileCheck %s --implicit-check-not=llvm.prefetch
; RUN: weftc --only prefetch --print-after prefetch --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel sums --arg 2=1 --arg 3=4096 --arg 4=8 %s | FileCheck %s --implicit-check-not=llvm.prefetch
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; FAR: call void @llvm.prefetch
; FAR-NEXT: load float
; CHECK: load float
define spir_kernel void @sums(ptr addrspace(1) %in, ptr addrspace(1) %out, i64 %across, i64 %along, i64 %trips) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %start = mul i64 %id, %across
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %walked = mul i64 %k, %along
  %index = add i64 %start, %walked
  %place = getelementptr float, ptr addrspace(1) %in, i64 %index
  %x = load float, ptr addrspace(1) %place
  %more = fadd float %sum, %x
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, %trips
  br i1 %again, label %loop, label %done
done:
  store float %more, ptr addrspace(1) %out
  ret void
}

; Where only the data tells the steps, it fetches for the tiles that follow.
; RUN: weftc --only prefetch,spanning-boxes --print-after prefetch --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel jagged %s | FileCheck %s --check-prefix=FAR
define spir_kernel void @jagged(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %starts, i64 %trips) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %listed = getelementptr i64, ptr addrspace(1) %starts, i64 %k
  %start = load i64, ptr addrspace(1) %listed
  %index = add i64 %start, %id
  %place = getelementptr float, ptr addrspace(1) %in, i64 %index
  %x = load float, ptr addrspace(1) %place
  %more = fadd float %sum, %x
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, %trips
  br i1 %again, label %loop, label %done
done:
  store float %more, ptr addrspace(1) %out
  ret void
}
