; RUN: loop-unroll

; CHECK: warning: `#pragma unroll` is not honoured: the loop's trip count is not a constant
; CHECK-NEXT: warning: `#pragma unroll` is not honoured: the unrolled loop would be past the limit on size
; CHECK-NOT: warning
define void @uncounted_loop_keeps_every_test(ptr %p) {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %p ; CHECK: load volatile
  br i1 %more, label %loop, label %done, !warpcc.loop !0 ; CHECK-NEXT: br i1
  ; CHECK: load volatile
  ; CHECK-NEXT: br i1
  ; CHECK-NOT: load volatile
done:
  ret void
}

define void @forbidden(ptr %p, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p ; CHECK: store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !warpcc.loop !1
done:
  ; CHECK-NOT: store
  ret void
}

define void @atomics_queue_up_anyway(ptr %p, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr %p, i32 1 monotonic ; CHECK: %old = atomicrmw add ptr %p, i32 1 monotonic
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK-NOT: atomicrmw
  ret void
}

define void @full_without_a_count(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !warpcc.loop !2
done:
  ret void
}

define void @too_many_copies(ptr %p, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p ; CHECK: store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !warpcc.loop !3
done:
  ; CHECK-NOT: store
  ret void
}

!0 = !{!"llvm.loop.unroll.count", i32 2}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = !{!"llvm.loop.unroll.enable"}
!3 = !{!"llvm.loop.unroll.count", i32 1000000}
