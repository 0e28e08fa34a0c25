; RUN: deadargelim
; CHECK: define internal void @helper(ptr %p)
define internal i32 @helper(i32 %ignored, ptr %p, i32 %only_handed_back) {
  store i32 1, ptr %p
  %r = call i32 @helper(i32 0, ptr %p, i32 %only_handed_back)
  ret i32 7
}

; CHECK: define i32 @visible_outside(i32 %ignored)
define i32 @visible_outside(i32 %ignored) {
  ret i32 7
}

; CHECK: @kernel(ptr %p, i32 %ignored)
define internal ptx_kernel void @kernel(ptr %p, i32 %ignored) {
  %r = call i32 @helper(i32 1, ptr %p, i32 2) ; CHECK: call void @helper(ptr %p)
  ret void
}

; GPU rule 2: a call that loses its result is still made, since other threads wait in it.
define internal i32 @waits(i32 %unused) noinline {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  ret i32 0
}

define ptx_kernel void @calls_for_the_barrier() {
  %ignored = call i32 @waits(i32 1) ; CHECK: call void @waits()
  ret void
}
