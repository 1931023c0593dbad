; Without mask registers, a masked store to private memory loads and blends. One to a buffer must not.
; RUN: weftc --only interleaving,blended-stores --print-after vectorize --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel own %s | FileCheck %s --check-prefix=BLENDS
; RUN: weftc --only interleaving,blended-stores --print-after vectorize --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --padded --kernel shared %s | FileCheck %s --check-prefix=WHOLE --implicit-check-not="load volatile <"
; RUN: weftc --only interleaving --print-after vectorize --isa avx2 --lanes 8 --tuned --narrow --even --local 64 --kernel own %s | FileCheck %s --check-prefix=WHOLE --implicit-check-not="load volatile <"
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; BLENDS: %[[FOUND:[0-9]+]] = load volatile <8 x i16>
; BLENDS-NEXT: select <8 x i1> %{{.*}}, <8 x i16> splat (i16 7), <8 x i16> %[[FOUND]]
; Unless it blends, a store is a plain one only if all lanes are active.
; WHOLE: icmp ugt <8 x i16>
; WHOLE: icmp eq i8 %{{.*}}, -1
; WHOLE: store <8 x i16> splat (i16 7)
define spir_kernel void @own(ptr addrspace(1) %data, i64 %i) {
  %array = alloca [200 x i16]
  %element = getelementptr i16, ptr %array, i64 %i
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i16, ptr addrspace(1) %data, i64 %id
  %x = load i16, ptr addrspace(1) %place
  %is_large = icmp ugt i16 %x, 9
  br i1 %is_large, label %large, label %done
large:
  store i16 7, ptr %element
  br label %done
done:
  %first = load i16, ptr %array
  store i16 %first, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @shared(ptr addrspace(1) %data, i64 %i) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i16, ptr addrspace(1) %data, i64 %id
  %x = load i16, ptr addrspace(1) %place
  %is_large = icmp ugt i16 %x, 9
  br i1 %is_large, label %large, label %done
large:
  store i16 7, ptr addrspace(1) %place
  br label %done
done:
  ret void
}
