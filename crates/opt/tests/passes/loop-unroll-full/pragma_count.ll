; RUN: loop-unroll-full,simplifycfg
; `#pragma unroll 2` covers a loop of two trips, though its test runs three times.
define void @two_trips(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ] ; CHECK-NOT: phi
  %more = icmp slt i32 %i, 2
  br i1 %more, label %body, label %done, !warpcc.loop !0
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

define void @three_trips(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ] ; CHECK: phi
  %more = icmp slt i32 %i, 3
  br i1 %more, label %body, label %done, !warpcc.loop !0
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

!0 = !{!"llvm.loop.unroll.count", i32 2}
