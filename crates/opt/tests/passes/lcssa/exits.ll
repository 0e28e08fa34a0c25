; RUN: lcssa

define i32 @two_exits_meet(i1 %c, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %early, label %latch
early: ; CHECK: early:
  br label %join ; CHECK-NEXT: phi i32 [ %i, %loop ]
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  br label %join ; CHECK: phi i32 [ %i, %latch ]
join: ; CHECK: join:
  ret i32 %i ; CHECK-NEXT: phi i32
}

; A pair cannot pass through a phi, so the part that is used does.
define i32 @part_of_a_pair(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic ; CHECK: %old = extractvalue
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %old = extractvalue { i32, i1 } %pair, 0 ; CHECK: phi i32 [ %old, %loop ]
  ret i32 %old
}

; The second exit is also reached from the first, so its phi takes that exit's.
define i32 @one_exit_leads_to_another(i1 %c, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %early, label %latch
early: ; CHECK: early:
  br label %done ; CHECK-NEXT: %i.1 = phi i32 [ %i, %loop ]
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done: ; CHECK: done:
  ret i32 %i ; CHECK-NEXT: phi i32 [ %i.1, %early ], [ %i, %latch ]
}
