; LLVM drops the overflow to infinity here. When this check fails, LLVM is mended, and
; conversion_keep_overflow in lower/conversions.c can go.
; RUN: opt -passes=instcombine -S %s | FileCheck %s

; CHECK: uitofp {{.*}} to float
define float @scaled(i8 %byte) {
  %word = zext i8 %byte to i32
  %large = shl i32 %word, 10
  %half = uitofp i32 %large to half
  %float = fpext half %half to float
  ret float %float
}
