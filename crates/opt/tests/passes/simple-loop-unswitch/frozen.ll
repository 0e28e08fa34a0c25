; RUN: simple-loop-unswitch

; Bypassing an inner loop leaves such a `freeze`, which moves out with its test.
define void @frozen_in_the_loop(ptr %p, i1 %wanted, i32 %n) {
  ; CHECK: %frozen = freeze i1 %wanted
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %frozen = freeze i1 %wanted
  br i1 %frozen, label %work, label %latch ; CHECK: br i1 true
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

; Idle, the loop would still yield 0 after one trip and 1 after more.
define i32 @result_depends_on_the_trips(ptr %p, i1 %wanted, i32 %n) {
  ; CHECK-NOT: freeze
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %again = phi i32 [ 0, %entry ], [ 1, %latch ]
  %odd = trunc i32 %i to i1
  %both = select i1 %wanted, i1 %odd, i1 false ; CHECK: %both = select i1 %wanted, i1 %odd, i1 false
  br i1 %both, label %work, label %latch
work:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %again
}
