; A masked scatter is tried as a compress and a store, if its elements can lie side by side.
; RUN: weftc --only compaction --print-after vectorize --isa avx512 --lanes 16 --tuned --narrow --even --local 64 --kernel dense %s | FileCheck %s --check-prefix=COMPACT
; RUN: weftc --only compaction --print-after vectorize --isa avx512 --lanes 16 --tuned --narrow --even --local 64 --kernel spaced %s | FileCheck %s --implicit-check-not=compress
target triple = "spir64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)

; COMPACT: call {{.*}}vector.compress
; CHECK: store
define spir_kernel void @dense(ptr addrspace(1) %indices, ptr addrspace(1) %out) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %indices, i64 %id
  %index = load i32, ptr addrspace(1) %own
  %is_kept = icmp sgt i32 %index, 0
  br i1 %is_kept, label %keep, label %done
keep:
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %index, ptr addrspace(1) %place
  br label %done
done:
  ret void
}

define spir_kernel void @spaced(ptr addrspace(1) %indices, ptr addrspace(1) %out) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %indices, i64 %id
  %index = load i32, ptr addrspace(1) %own
  %is_kept = icmp sgt i32 %index, 0
  br i1 %is_kept, label %keep, label %done
keep:
  %place = getelementptr i64, ptr addrspace(1) %out, i32 %index
  store i32 %index, ptr addrspace(1) %place
  br label %done
done:
  ret void
}
