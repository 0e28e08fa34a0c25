; RUN: loop-reduce
; A counter that only counts runs down to zero, which frees the register of its limit.
define void @only_counts(ptr %p, i32 %n) {
entry:
  %limit = and i32 %n, 255
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 0, ptr %p
  %next = add i32 %i, 1             ; CHECK: %next = add i32 %i, -1
  %more = icmp ne i32 %next, %limit ; CHECK-NEXT: icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @is_also_stored(ptr %p, i32 %n) {
entry:
  %limit = and i32 %n, 255
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1             ; CHECK: %next = add i32 %i, 1
  %more = icmp ne i32 %next, %limit ; CHECK-NEXT: icmp ne i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret void
}
