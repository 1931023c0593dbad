; Without mask registers, a loop carries its mask as words.
; RUN: weftc --only wide-masks --print-after wide-masks --isa avx2 --lanes 8 %s | FileCheck %s --check-prefix=WORDS --implicit-check-not="phi <8 x i1>"
; RUN: weftc --only wide-masks --print-after wide-masks --isa avx512 --lanes 8 %s | FileCheck %s --check-prefix=BITS
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; WORDS: phi <8 x i32>
; WORDS: icmp slt <8 x i32> %{{.*}}, zeroinitializer
; BITS: phi <8 x i1>
define spir_kernel void @chase(ptr addrspace(1) %links) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  br label %loop
loop:
  %i = phi i64 [ %id, %entry ], [ %next, %loop ]
  %place = getelementptr i64, ptr addrspace(1) %links, i64 %i
  %next = load i64, ptr addrspace(1) %place
  %again = icmp ne i64 %next, 0
  br i1 %again, label %loop, label %done
done:
  store i64 0, ptr addrspace(1) %place
  ret void
}
