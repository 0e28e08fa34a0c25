; RUN: simple-loop-unswitch

; Each loop has nothing to do when `%skip` holds, or when `%wanted` does not.
define void @either(ptr %p, i1 %skip, i32 %n) {
  ; CHECK: freeze i1 %skip
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  %passes = or i1 %odd, %skip ; CHECK: or i1 %odd, false
  br i1 %passes, label %latch, label %work
work:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @both(ptr %p, i1 %wanted, i32 %n) {
  ; CHECK: freeze i1 %wanted
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  %both = select i1 %odd, i1 %wanted, i1 false ; CHECK: select i1 %odd, i1 true, i1 false
  %passes = xor i1 %both, true
  br i1 %passes, label %latch, label %work
work:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @other_side_may_still_ask_for_work(ptr %p, i1 %wanted, i32 %n) {
  ; CHECK-NOT: freeze
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  %either = or i1 %odd, %wanted ; CHECK: %either = or i1 %odd, %wanted
  br i1 %either, label %work, label %latch
work:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @idle_loop_may_not_end(ptr %p, i1 %wanted, i32 %n) {
  ; CHECK-NOT: freeze
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  %both = and i1 %odd, %wanted ; CHECK: %both = and i1 %odd, %wanted
  br i1 %both, label %work, label %latch
work:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
