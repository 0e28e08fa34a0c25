; RUN: *
; RUN: -O3

; No pass copies a barrier or a shuffle under a condition on which threads disagree, or calls that condition uniform.

; CHECK-NOT: warpcc.uniform
define ptx_kernel void @between_two_tests(ptr %p) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = icmp ult i32 %tid, 5
  br i1 %c, label %first, label %join
first:
  store volatile i32 1, ptr %p
  br label %join
join:
  %flag = phi i1 [ true, %first ], [ false, %entry ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  br i1 %flag, label %second, label %done ; CHECK-NOT: barrier
second:
  store volatile i32 2, ptr %p
  br label %done
done:
  ret void
}

define ptx_kernel void @trip_counts_differ(ptr addrspace(1) noalias %out) {
entry:
  %n = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %i, i32 0, i32 31) ; CHECK: shfl
  %element = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %i ; CHECK-NOT: shfl
  store i32 %v, ptr addrspace(1) %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @invariant_test_in_a_loop(ptr %p) {
entry:
  %n = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = trunc i32 %n to i1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %extra, label %latch
extra:
  store volatile i32 %i, ptr %p
  br label %latch
latch:
  call void @llvm.nvvm.bar.warp.sync(i32 -1) ; CHECK: bar.warp.sync
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK-NOT: bar.warp.sync
  ret void
}
