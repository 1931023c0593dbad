; Buffers get scopes of their own only if the launch says that they do not overlap.
; RUN: weftc --only separate --print-after separate --isa avx2 --distinct %s | FileCheck %s --check-prefix=APART
; RUN: weftc --only separate --print-after separate --isa avx2 %s | FileCheck %s --check-prefix=TOGETHER
target triple = "spir64-unknown-unknown"

; APART: load i32, ptr addrspace(1) {{.*}} !alias.scope ![[IN:[0-9]+]]
; APART-NOT: store {{.*}} !alias.scope ![[IN]],
; APART: store i32 {{.*}} !noalias
; TOGETHER: load i32, ptr addrspace(1) {{.*}} !alias.scope ![[BOTH:[0-9]+]]
; TOGETHER: store i32 {{.*}} !alias.scope ![[BOTH]],
define spir_kernel void @copy(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr addrspace(1) %out
  ret void
}
