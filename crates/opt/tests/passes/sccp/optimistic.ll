; RUN: sccp
; `x` could only become 2 on a path that needs it not to be 1.
define i32 @round_a_loop(ptr %p) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %differs = icmp ne i32 %x, 1
  br i1 %differs, label %change, label %latch
change:                        ; CHECK-NOT: change:
  br label %latch
latch:
  %y = phi i32 [ 2, %change ], [ %x, %loop ]
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %done
done:
  ret i32 %y                   ; CHECK: ret i32 1
}

; A condition that is not constant makes both edges executable.
define i32 @unknown_condition(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ 1, %entry ], [ 2, %then ]
  ret i32 %x                   ; CHECK: ret i32 %x
}

; The first iteration looks constant. Stopping early would believe it.
define i32 @changes_late(ptr %p) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ 1, %loop ]
  %b = phi i32 [ 0, %entry ], [ %a, %loop ]
  %c = phi i32 [ 0, %entry ], [ %b, %loop ]
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %done
done:
  ret i32 %c                   ; CHECK: ret i32 %c
}

; A vote on a constant still depends on which threads take part.
define i32 @vote() {
  %mask = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 true)
  ret i32 %mask                ; CHECK: ret i32 %mask
}
