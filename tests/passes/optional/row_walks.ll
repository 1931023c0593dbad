; Where each work-item walks along a row of its own, the loop is unrolled by a vector's worth of steps.
; RUN: weftc --only row-walks --print-after row-walks --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --arg 2=1024 --arg 3=1 %s | FileCheck %s --check-prefix=ROWS
; RUN: weftc --only row-walks --print-after row-walks --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --arg 2=1 --arg 3=1024 %s | FileCheck %s --check-prefix=COLUMNS
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; ROWS-COUNT-8: load float
; COLUMNS: load float
; COLUMNS-NOT: load float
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
