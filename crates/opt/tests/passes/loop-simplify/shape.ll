; RUN: loop-simplify
; Two ways in, two back edges and a shared exit become one of each.
define i32 @tangled(i1 %a, i1 %b, i1 %c) {
entry:
  br i1 %a, label %side, label %loop
side:
  br i1 %b, label %loop, label %done
; CHECK: preheader:
; CHECK-NEXT: phi i32 [ 1, %side ], [ 0, %entry ]
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %side ], [ %up, %loop ], [ %i, %again ]
  %up = add i32 %i, 1
  br i1 %b, label %loop, label %again
again:
  br i1 %c, label %loop, label %done
; CHECK: latch:
; CHECK: loop.exit:
done:
  ret i32 0
}
