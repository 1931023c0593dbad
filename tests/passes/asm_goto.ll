; The first release built `asm goto`, so its binaries may hold one. Only the kernel that has it fails.
; RUN: weftc --kernel plain -S %s | FileCheck %s --check-prefix=PLAIN
; RUN: (! weftc --kernel jumping -S %s) 2>&1 | FileCheck %s
; PLAIN: plain.kernel
; CHECK: the device does not support asm goto
target triple = "spir64-unknown-unknown"

define spir_kernel void @plain(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @jumping(ptr addrspace(1) %p) {
  callbr void asm sideeffect "", "!i"() to label %next [label %end]
next:
  store i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
