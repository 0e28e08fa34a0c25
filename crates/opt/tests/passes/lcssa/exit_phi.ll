; RUN: lcssa
; Only the value that is used after the loop gets a phi.
define i32 @last(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK: done:
  ; CHECK-NEXT: %next.1 = phi i32 [ %next, %loop ]
  ; CHECK-NEXT: ret i32 %next.1
  ret i32 %next
}
