; RUN: licm -licm-pressure-limit=0
; Eight registers are spent without asking. Past those, only what is dear leaves the loop.
define void @crowded(ptr %p, i128 %x, i32 %y, i32 %n) {
  ; CHECK: %first = add
  ; CHECK: %second = add
  ; CHECK: %dear = sdiv
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %first = add i128 %x, 1
  %second = add i128 %x, 2
  %cheap = add i32 %y, 3 ; CHECK: %cheap = add i32 %y, 3
  %dear = sdiv i32 %y, %n
  store volatile i32 %cheap, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
