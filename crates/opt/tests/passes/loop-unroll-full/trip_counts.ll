; RUN: loop-unroll-full,simplifycfg
define void @counted(ptr %p) {
entry:
  ; CHECK: store volatile i32 0
  ; CHECK-NEXT: store volatile i32 1
  ; CHECK-NEXT: store volatile i32 2
  ; CHECK: ret void
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:

  ret void
}

define void @forbidden(ptr %p) {
entry:
  ; CHECK: store volatile i32 %i
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done, !warpcc.loop !0
done:

  ret void
}

define void @too_long(ptr %p) {
entry:
  ; CHECK: store volatile i32 %i
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 5000
  br i1 %more, label %loop, label %done
done:

  ret void
}

; The counter is no recurrence, so the loop is tried out.
define void @halving(ptr %p) {
entry:
  ; CHECK: store volatile i32 4
  ; CHECK: store volatile i32 2
  ; CHECK: store volatile i32 1
  ; CHECK-NOT: store
  br label %loop
loop:
  %s = phi i32 [ 4, %entry ], [ %half, %loop ]
  store volatile i32 %s, ptr %p, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %half = lshr i32 %s, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; 250, 254, 2: the counter wraps past its limit, and the loop does not end after two iterations.
define void @wraps(ptr %p) {
entry:
  ; CHECK: phi i8
  br label %loop
loop:
  %i = phi i8 [ 250, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p, align 1
  %next = add i8 %i, 4
  %more = icmp ult i8 %next, 255
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"llvm.loop.unroll.disable"}
