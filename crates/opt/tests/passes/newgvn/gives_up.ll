; RUN: newgvn -newgvn-max-iterations=0 -stats
; The 2 takes several sweeps to travel down the chain, and until it arrives %a seems to be 1.
; CHECK: ret i32 %a
; CHECK: newgvn: functions given up

define i32 @half_finished_is_wrong(i1 %more) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %c, %loop ]
  %c = phi i32 [ 1, %entry ], [ %d, %loop ]
  %d = phi i32 [ 1, %entry ], [ 2, %loop ]
  br i1 %more, label %loop, label %done
done:
  ret i32 %a
}
