; RUN: check-barriers
; CHECK: warning: only some threads of a block may reach this barrier
; CHECK-NEXT: note: this condition decides which threads get there
; CHECK-NEXT: note: it depends on `threadIdx.y`
; CHECK-NEXT: warning: only some threads
; CHECK: note: it depends on `threadIdx.x`
; CHECK-NOT: warning

define ptx_kernel void @skipped(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %low = icmp ult i32 %tid, 16
  br i1 %low, label %some, label %all
some:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %all
all:
  store i32 0, ptr %out
  ret void
}

define ptx_kernel void @trip_count_differs() {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %tid
  br i1 %more, label %loop, label %done
done:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
