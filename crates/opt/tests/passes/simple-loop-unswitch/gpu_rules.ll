; RUN: simple-loop-unswitch

; Under `%mine` the loop does nothing, but the threads that skipped it would leave the others' barrier.
define ptx_kernel void @rule_3_divergent_bypass(i32 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = trunc i32 %tid to i1 ; CHECK-NOT: freeze
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %mine, label %latch, label %work ; CHECK: br i1 %mine, label %latch, label %work
work:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @uniform_bypass(i1 %all, i32 %n) {
  ; CHECK: freeze i1 %all
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %all, label %latch, label %work
work:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
