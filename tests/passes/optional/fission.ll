; A loop with more sums than registers is split, unless it has an effect. The commands fill in the number of sums.
; RUN: sed 's/SUMS/32/g' %s > %t.ll && weftc --only fission --print-after fission --isa avx2 --lanes 8 --tuned --narrow --even --local 64 %t.ll | FileCheck %s --check-prefix=SPLIT
; RUN: sed 's/SUMS/8/g' %s > %t.ll && weftc --only fission --print-after fission --isa avx2 --lanes 8 --tuned --narrow --even --local 64 %t.ll | FileCheck %s --check-prefix=WHOLE
; RUN: sed 's/SUMS/32/g; s/= load/= load volatile/' %s > %t.ll && weftc --only fission --print-after fission --isa avx2 --lanes 8 --tuned --narrow --even --local 64 %t.ll | FileCheck %s --check-prefix=WHOLE
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; SPLIT-COUNT-2: br i1
; WHOLE: br i1
; WHOLE-NOT: br i1
define spir_kernel void @sums(ptr addrspace(1) %in, ptr addrspace(1) %out, i64 %trips) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sums = phi <SUMS x float> [ zeroinitializer, %entry ], [ %more, %loop ]
  %index = add i64 %k, %id
  %place = getelementptr float, ptr addrspace(1) %in, i64 %index
  %terms = load <SUMS x float>, ptr addrspace(1) %place
  %more = fadd <SUMS x float> %sums, %terms
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, %trips
  br i1 %again, label %loop, label %done
done:
  store <SUMS x float> %more, ptr addrspace(1) %out
  ret void
}
