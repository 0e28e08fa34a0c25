; RUN: loop-deletion
define void @idle(i32 %n) {
entry:
  ; CHECK: entry:
  ; CHECK-NEXT: br label %done
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]

  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

define void @waits_at_barrier(i32 %n) {
entry:
  ; CHECK: barrier
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

; Nothing says that this loop ends.
define void @spins(ptr %flag) {
entry:
  br label %loop
loop:
  ; CHECK: load i1
  %waits = load i1, ptr %flag, align 1
  br i1 %waits, label %loop, label %done
done:
  ret void
}
