; RUN: loop-unroll,simplifycfg,instcombine
define void @with_remainder(ptr %p, i32 %n) {
entry:
  ; CHECK: and i32 %n, -4
  ; CHECK: store volatile
  ; CHECK: store volatile
  ; CHECK: store volatile
  ; CHECK: store volatile
  ; CHECK: remainder:
  ; CHECK: store volatile
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

define void @divides_exactly(ptr %p) {
entry:
  ; CHECK: i32 %i, 8
  ; CHECK-NOT: remainder
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 4096
  br i1 %more, label %loop, label %done
done:

  ret void
}

; GPU rule 3: with a trip count of their own, threads would wait at different copies.
define ptx_kernel void @divergent_barrier(ptr %p) {
entry:
  %n = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ; CHECK: barrier
  ; CHECK-NOT: barrier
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

define ptx_kernel void @uniform_barrier(i32 %n) {
entry:
  ; CHECK: remainder:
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
