; Work-items that each fill a row run one at a time, and LLVM vectorizes their loop. Not so where they fill the lanes.
; RUN: weftc --only within-item --print-after within-item --isa avx2 --tuned --narrow --even --local 64 %s | FileCheck %s --check-prefix=WITHIN
; RUN: weftc --only within-item --print-after within-item --isa avx2 --tuned --narrow --even --local 64 --lanes 8 %s | FileCheck %s --implicit-check-not="x i32>"
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; WITHIN: store <{{[0-9]+}} x i32>
; CHECK: store i32
define spir_kernel void @own(ptr addrspace(1) %data, i64 %trips) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %start = mul i64 %id, %trips
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = add i64 %start, %k
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %index
  store i32 1, ptr addrspace(1) %place
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, %trips
  br i1 %again, label %loop, label %done
done:
  ret void
}
