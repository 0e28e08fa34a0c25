; RUN: indvars
declare void @ints(i32, i32)

define void @starts_from_a_variable(i32 %start, i32 %step) {
  ; CHECK: mul i32 %step, 9
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %added, %loop ]
  %power = phi i32 [ 1, %entry ], [ %squared, %loop ]
  %added = add i32 %sum, %step
  %squared = mul i32 %power, %step
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ; CHECK-NOT: [ %sum,
  ; CHECK: [ %power, %loop ]
  call void @ints(i32 %sum, i32 %power)
  ret void
}

define i32 @trip_count_is_unknown(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i ; CHECK: phi i32 [ %i, %loop ]
}

define i32 @may_leave_early(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %stop = load volatile i1, ptr %p
  br i1 %stop, label %done, label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 %i ; CHECK: [ %i, %l
}

define i128 @wider_than_a_polynomial() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i128 [ 0, %entry ], [ %added, %loop ]
  %added = add i128 %sum, 4611686018427387904
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret i128 %added ; CHECK: {{\[ (%added|23058430092136939520), %loop \]}}
}
