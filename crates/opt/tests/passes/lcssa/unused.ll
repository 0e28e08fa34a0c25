; RUN: lcssa

define i32 @only_one_exit_leads_to_the_use(i1 %c, i1 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %early, label %latch
early: ; CHECK: early:
  ret i32 0 ; CHECK-NEXT: ret i32 0
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  br i1 %d, label %detour, label %join ; CHECK: phi i32 [ %i, %latch ]
detour:
  br label %join
join:
  ret i32 %i
}
