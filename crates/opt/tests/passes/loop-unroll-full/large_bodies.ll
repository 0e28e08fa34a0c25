; RUN: loop-unroll-full,simplifycfg,loop-unroll-full

; With the inner loop unrolled the body has 300 stores, and 200 copies of that would gain nothing.
define void @outer_pragma_is_not_followed(ptr %p) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %k = phi i32 [ 0, %loop ], [ %k.next, %inner ]
  store volatile i32 %k, ptr %p ; CHECK: store volatile i32 299
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, 300
  br i1 %again, label %inner, label %after, !warpcc.loop !0
after: ; CHECK-NOT: store
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 200
  br i1 %more, label %loop, label %done, !warpcc.loop !0
done:
  ret void
}

!0 = !{!"llvm.loop.unroll.enable"}
