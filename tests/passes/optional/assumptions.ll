; A tile tests a bound on ids once, before its commit. A test of data cannot move there.
; RUN: weftc --only assumptions --print-after assumptions --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --global 4096 --arg 1=1000 --kernel on_id %s | FileCheck %s --check-prefix=ASSUMED
; RUN: weftc --only assumptions --print-after assumptions --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --global 4096 --arg 1=1000 --kernel on_data %s | FileCheck %s --implicit-check-not=commit
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; ASSUMED: define void @1
; ASSUMED: icmp slt
; ASSUMED-NEXT: call void @__weft_commit
; CHECK: icmp slt
define spir_kernel void @on_id(ptr addrspace(1) %data, i32 %count) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %x = trunc i64 %id to i32
  %is_inside = icmp slt i32 %x, %count
  br i1 %is_inside, label %inside, label %done
inside:
  store i32 0, ptr addrspace(1) %place
  br label %done
done:
  ret void
}

define spir_kernel void @on_data(ptr addrspace(1) %data, i32 %count) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %x = load i32, ptr addrspace(1) %place
  %is_inside = icmp slt i32 %x, %count
  br i1 %is_inside, label %inside, label %done
inside:
  store i32 0, ptr addrspace(1) %place
  br label %done
done:
  ret void
}
