; RUN: loop-unroll

; The main loop is entered when more than three steps are left.
define void @downwards(ptr %p, i32 %start, i32 %end) {
entry:
  ; CHECK: sub i32 %start, %end
  ; CHECK-NEXT: {{icmp ugt i32 .*, 3$}}
  ; CHECK-NEXT: icmp sgt i32 %start, %end
  br label %loop ; CHECK: remainder:
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, -1
  %stop = icmp sle i32 %next, %end
  br i1 %stop, label %done, label %loop
done:
  ret void
}

define void @up_to_and_including(ptr %p, i32 %n) {
  ; CHECK: {{icmp uge i32 .*, 3$}}
  ; CHECK: remainder:
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp sle i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @until_equal(ptr %p, i32 %n) {
  ; CHECK: {{icmp ugt i32 .*, 6$}}
  ; CHECK: {{icmp ugt i32 .*, 6$}}
  ; CHECK: remainder:
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @away_from_the_limit(ptr %p, i32 %n) {
  ; CHECK-NOT: remainder
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, -1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @four_steps_would_overflow(ptr %p, i32 %n) {
  ; CHECK-NOT: remainder
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1073741824
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @block_shares_out_an_array(ptr %p, i32 %n) {
  ; CHECK-NOT: remainder
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 256
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
