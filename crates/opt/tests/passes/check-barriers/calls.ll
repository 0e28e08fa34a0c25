; RUN: function-attrs,check-barriers
; Only the call that is known to lead to a barrier is reported.
; CHECK: warning: only some threads of a block may reach this call, which leads to a barrier
; CHECK-NOT: warning

declare void @unknown()

define void @wait() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @waits_further_down() {
  call void @wait()
  ret void
}

define ptx_kernel void @calls(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %tid, 16
  call void @wait()
  br i1 %low, label %some, label %all
some:
  call void @unknown()
  call void @waits_further_down()
  br label %all
all:
  store i32 0, ptr %out
  ret void
}
