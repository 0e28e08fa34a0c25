; RUN: simple-loop-unswitch
define ptx_kernel void @uniform(ptr %p, i32 %n, i32 %mode) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %some = icmp ult i32 %tid, 7
  %choice = icmp eq i32 %mode, 1
  ; CHECK: freeze i1 %choice
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %choice, label %extra, label %latch
extra:
  store volatile i32 %i, ptr %p, align 4
  br label %latch
latch:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; GPU rule 3: the threads of a warp would run the two loops in turn.
define ptx_kernel void @divergent(ptr %p, i32 %n, i32 %mode) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %some = icmp ult i32 %tid, 7
  %choice = icmp ult i32 %tid, %mode
  ; CHECK: br i1 %choice, label %extra
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %choice, label %extra, label %latch
extra:
  store volatile i32 %i, ptr %p, align 4
  br label %latch
latch:
  store volatile i32 0, ptr %p, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; GPU rule 3: warps that vote differently would wait at different barriers.
define ptx_kernel void @by_warp(ptr %p, i32 %n, i32 %mode) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %some = icmp ult i32 %tid, 7
  %choice = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %some)
  ; CHECK: br i1 %choice, label %extra
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %choice, label %extra, label %latch
extra:
  store volatile i32 %i, ptr %p, align 4
  br label %latch
latch:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
