; RUN: check-barriers

; CHECK: warning: only some threads
; CHECK: note: it depends on the lane number
; CHECK-NEXT: warning: only some threads
; CHECK: note: it depends on the result of this atomic operation
; CHECK-NOT: warning
define ptx_kernel void @lane(ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %some, label %all
some:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %all
all:
  store i32 %lane, ptr %out
  ret void
}

define ptx_kernel void @ticket(ptr %counter) {
  %ticket = atomicrmw add ptr %counter, i32 1 monotonic
  %first = icmp eq i32 %ticket, 0
  br i1 %first, label %some, label %all
some:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %all
all:
  store i32 0, ptr %counter
  ret void
}

define ptx_kernel void @others_only_return(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %some, label %all
some:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 0, ptr %out
  br label %all
all:
  ret void
}

define ptx_kernel void @warp_barrier_names_its_threads(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %some, label %all
some:
  call void @llvm.nvvm.bar.warp.sync(i32 1)
  br label %all
all:
  store i32 0, ptr %out
  ret void
}
