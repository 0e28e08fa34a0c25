; RUN: loop-deletion

define i32 @result_is_invariant(i32 %x) {
  ; CHECK-NOT: loop:
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ %x, %loop ] ; CHECK: [ %x, %entry ]
  ret i32 %r
}

define i32 @result_is_computed(i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

define void @steps_of_one_meet_any_limit(i32 %n) {
  ; CHECK-NOT: loop:
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @steps_of_two_may_miss_it(i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @limit_may_be_the_greatest(i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @inner_loop_may_not_end(i1 %c, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  br i1 %c, label %inner, label %latch ; CHECK: br i1 %c, label %inner, label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @two_exits(i1 %c, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %early, label %latch
early:
  ret i32 1
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

define void @rules_2_and_5(ptr %p, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load volatile i32, ptr %p ; CHECK: %seen = load volatile i32, ptr %p
  %lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %i, i32 0, i32 31) ; CHECK: %lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %i, i32 0, i32 31)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
