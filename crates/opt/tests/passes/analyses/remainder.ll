; RUN: loop-unroll,print<block-frequency>
; The loop that unrolling leaves over is taken to run seldom. One that only has its name is not.
define void @unrolled(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @named_so(ptr %p) {
entry:
  br label %remainder
remainder:
  %more = load volatile i1, ptr %p
  br i1 %more, label %remainder, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; CHECK: block-frequency of @unrolled
; CHECK: %remainder runs {{.*}} 50% to %remainder
; CHECK: block-frequency of @named_so
; CHECK: %remainder runs 32.00 times
