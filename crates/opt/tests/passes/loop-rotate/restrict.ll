; RUN: inline,simplifycfg,loop-rotate,gvn
; Rotation puts the start of one inlined call after the end of the call before. What `__restrict__`
; promised within a call does not hold between those two.
define internal i1 @step(ptr noalias %from, ptr noalias %to) {
entry:
  %value = load i32, ptr %from
  %is_done = icmp sgt i32 %value, 100
  br i1 %is_done, label %stop, label %add
add:
  %old = load i32, ptr %to
  %sum = add i32 %old, %value
  store i32 %sum, ptr %to
  ret i1 true
stop:
  ret i1 false
}

define void @ping_pong(ptr %a, ptr %b) {
entry:
  br label %test
test:
  %p = phi ptr [ %a, %entry ], [ %q, %again ]
  %q = phi ptr [ %b, %entry ], [ %p, %again ]
  ; CHECK: store i32 %sum
  ; CHECK-NEXT: icmp sgt i32 %sum, 100
  %goes_on = call i1 @step(ptr %p, ptr %q)
  br i1 %goes_on, label %again, label %done
again:
  br label %test
done:
  ret void
}
