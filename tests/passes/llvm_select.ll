; LLVM gives +0 for -0 here. When this check fails, LLVM is mended, and bridge/select_patterns.cpp can go.
; RUN: opt -passes=instcombine -S %s | FileCheck %s

; CHECK: %[[TEST:.*]] = fcmp ole float %x, 0.0
; CHECK: select i1 %[[TEST]], float 0.0
define double @positive_part(float %x) {
  %is_negative = fcmp olt float %x, 0.0
  %wide = fpext float %x to double
  %result = select i1 %is_negative, double 0.0, double %wide
  ret double %result
}
