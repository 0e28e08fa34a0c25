; RUN: jump-threading -pass-remarks-missed=jump-threading
; CHECK: missed: the test is repeated, because threads that disagree have to meet
; CHECK-NEXT: note: GPU rule 3

define ptx_kernel void @divergent_barrier_is_not_copied(ptr %p) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = icmp ult i32 %tid, 5
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  br i1 %c, label %use, label %skip                        ; CHECK-NEXT: br i1 %c
use:
  ret void
skip:
  ret void
}

define ptx_kernel void @uniform_barrier_is_copied(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  br i1 %c, label %use, label %skip                        ; CHECK: barrier
use:
  ret void
skip:
  ret void
}

define ptx_kernel void @vote_is_uniform_enough_for_the_warp(i1 %mine) {
entry:
  %c = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %mine)
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  call void @llvm.nvvm.bar.warp.sync(i32 -1) ; CHECK: bar.warp.sync
  br i1 %c, label %use, label %skip          ; CHECK: bar.warp.sync
use:
  ret void
skip:
  ret void
}

define ptx_kernel void @vote_is_not_uniform_enough_for_the_block(i1 %mine) {
entry:
  %c = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %mine)
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  br i1 %c, label %use, label %skip                        ; CHECK-NEXT: br i1 %c
use:
  ret void
skip:
  ret void
}
