; RUN: inline,jump-threading,simplifycfg,loop-rotate,gvn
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

; The way out of the loop belongs to the last call too, and not to the one whose store it follows.
define internal i32 @step_or_read(ptr noalias %from, ptr noalias %to, i32 %left) {
entry:
  %is_last = icmp eq i32 %left, 0
  br i1 %is_last, label %stop, label %add
add:
  %old = load i32, ptr %to
  %sum = add i32 %old, 1
  store i32 %sum, ptr %to
  ret i32 -1
stop:
  %value = load i32, ptr %from
  %result = and i32 %value, 255
  ret i32 %result
}

define i32 @reads_at_the_end(ptr %a, ptr %b, i32 %count) {
entry:
  %first = load i32, ptr %a
  br label %test
test:
  %p = phi ptr [ %a, %entry ], [ %q, %again ]
  %q = phi ptr [ %b, %entry ], [ %p, %again ]
  %left = phi i32 [ %count, %entry ], [ %next, %again ]
  ; CHECK: stop:
  ; CHECK-NEXT: phi i32 {{.*}}[ %sum, %add ]
  %result = call i32 @step_or_read(ptr %p, ptr %q, i32 %left)
  %goes_on = icmp slt i32 %result, 0
  br i1 %goes_on, label %again, label %done
again:
  %next = add i32 %left, -1
  br label %test
done:
  ret i32 %result
}
