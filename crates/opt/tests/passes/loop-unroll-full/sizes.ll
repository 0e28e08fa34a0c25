; RUN: loop-unroll-full -unroll-threshold=15

define void @stores_are_cheap(ptr %p) {
  ; CHECK-NOT: loop:
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @divisions_are_not(ptr %p, i32 %x) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %quotient = sdiv i32 %i, %x
  store volatile i32 %quotient, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @pragma_overrides_the_threshold(ptr %p, i32 %x) {
  ; CHECK-NOT: phi
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %quotient = sdiv i32 %i, %x
  store volatile i32 %quotient, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done, !warpcc.loop !0
done:
  ret void
}

define void @no_pragma_makes_a_million_copies(ptr %p) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 1000000
  br i1 %more, label %loop, label %done, !warpcc.loop !0
done:
  ret void
}

define void @one_trip(ptr %p, i32 %x) {
  ; CHECK-NOT: phi
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %quotient = sdiv i32 %x, %x
  store volatile i32 %quotient, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"llvm.loop.unroll.enable"}
