; RUN: loop-simplify

define void @in_shape_already(i32 %n) {
  ; CHECK-NOT: preheader
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK-NOT: latch
  ; CHECK-NOT: exit
  ret void
}
