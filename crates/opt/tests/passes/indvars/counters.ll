; RUN: indvars
define void @final_value(ptr %p) {
entry:

  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %triple = mul i32 %i, 3
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ; CHECK: phi i32 [ 27, %loop ]
  store i32 %triple, ptr %p, align 4
  ret void
}

define void @twins(ptr %p, i32 %n) {
entry:

  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twin = phi i32 [ 0, %entry ], [ %twin.next, %loop ]
  %other = phi i32 [ 1, %entry ], [ %other.next, %loop ]
  %twin.next = add i32 %twin, 1
  %other.next = add i32 %other, 1
  ; CHECK: store volatile i32 %i,
  ; CHECK: store volatile i32 %other,
  ; CHECK: %next = add i32 %i, 1
  store volatile i32 %twin, ptr %p, align 4
  store volatile i32 %other, ptr %p, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}
