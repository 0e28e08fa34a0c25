; RUN: sm_75
define i32 @counter_stays_in_one_register(i32 %n) {
entry:
  br label %loop                                   ; CHECK: mov.b32 %r2, 0;
loop:                                              ; CHECK-NEXT: $L__BB0:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]     ; CHECK-NEXT: .pragma "nounroll";
  %next = add i32 %i, 1                            ; CHECK-NEXT: add.s32 %r2, %r2, 1;
  %more = icmp slt i32 %next, %n                   ; CHECK-NEXT: setp.lt.s32
  br i1 %more, label %loop, label %done, !warpcc.uniform !0, !warpcc.loop !1   ; CHECK-NEXT: @%p1 bra $L__BB0;
done:
  ret i32 %next
}

; The old value is needed after the loop, so the move cannot come before the branch.
define i32 @lost_copy(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1                            ; CHECK: add.s32 %r3, %r2, 1;
  %more = icmp slt i32 %next, %n                   ; CHECK-NEXT: setp.lt.s32
  br i1 %more, label %loop, label %done            ; CHECK-NEXT: @!%p1 bra
done:                                              ; CHECK-NEXT: mov.b32 %r2, %r3;
  ret i32 %i
}

define void @unreachable_ends_the_path(i1 %c) {
entry:
  br i1 %c, label %never, label %done
never:
  unreachable                                      ; CHECK: exit;
done:
  ret void
}

!0 = !{}
!1 = !{!"llvm.loop.unroll.disable"}
