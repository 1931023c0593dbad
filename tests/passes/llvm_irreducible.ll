; LLVM's own fix-irreducible sends %r1 along the wrong edge. When the first check fails, LLVM is mended, and
; make_reducible in analysis/flow.c can call that pass alone.
; RUN: opt -passes=fix-irreducible -S %s | FileCheck %s --check-prefix=FAULT
; RUN: opt -passes=reg2mem,fix-irreducible,mem2reg,verify -S %s | FileCheck %s --implicit-check-not=poison

; FAULT: %r.moved = phi i32 [ %r.moved, %right ]
; CHECK: irr.guard:
define i32 @f(i1 %a, i1 %b, i1 %c, i32 %x) {
entry:
  br i1 %a, label %left, label %right
left:
  %l = phi i32 [ %x, %entry ], [ %r1, %right ]
  %l1 = add i32 %l, 1
  br i1 %b, label %right, label %done
right:
  %r = phi i32 [ 0, %entry ], [ %l1, %left ], [ %r1, %right ]
  %r1 = add i32 %r, 2
  br i1 %c, label %left, label %right
done:
  ret i32 %l1
}
