; The same operation on every element is done in rows. Different ones are not, nor one that may fault.
; RUN: weftc --only bundles,packs --print-after packs --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel alike %s | FileCheck %s --check-prefix=PACKED
; RUN: for kernel in unlike divides; do weftc --only bundles,packs --print-after packs --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel $kernel %s | FileCheck %s --implicit-check-not=__weft_transpose; done
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; PACKED: call {{.*}}__weft_transpose.rows
; PACKED-COUNT-2: mul i32
; PACKED: call {{.*}}__weft_transpose.columns
; CHECK: store i32
define spir_kernel void @alike(ptr addrspace(1) %data) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr <2 x i32>, ptr addrspace(1) %data, i64 %id
  %x = load <2 x i32>, ptr addrspace(1) %place
  %y = mul <2 x i32> %x, %x
  store <2 x i32> %y, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @unlike(ptr addrspace(1) %data) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr <2 x i32>, ptr addrspace(1) %data, i64 %id
  %x = load <2 x i32>, ptr addrspace(1) %place
  %product = mul <2 x i32> %x, %x
  %sum = add <2 x i32> %x, %x
  %y = shufflevector <2 x i32> %product, <2 x i32> %sum, <2 x i32> <i32 0, i32 3>
  store <2 x i32> %y, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @divides(ptr addrspace(1) %data) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr <2 x i32>, ptr addrspace(1) %data, i64 %id
  %x = load <2 x i32>, ptr addrspace(1) %place
  %y = udiv <2 x i32> %x, <i32 3, i32 7>
  store <2 x i32> %y, ptr addrspace(1) %place
  ret void
}
