; RUN: print<divergence>
; CHECK: divergence of @spreads:
; CHECK: %block = {{.*}}; block-uniform
; CHECK: %low = {{.*}}; divergent, from %tid
; CHECK: %any = {{.*}}; warp-uniform
; CHECK: %first = {{.*}}; warp-uniform
; CHECK: %i = {{.*}}; block-uniform
; CHECK: %chosen = {{.*}}; divergent, joins the branch in %loop
; CHECK: %next = {{.*}}; block-uniform
; CHECK: %count = {{.*}}; divergent, after the loop left in %latch
; CHECK: %outer = {{.*}}; block-uniform
; CHECK: divergence of @continues:
; CHECK: %seen = {{.*}}; divergent, joins the branch in %loop

define ptx_kernel void @spreads(i1 %wanted) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %low = icmp ult i32 %tid, 16
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %low)
  %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %tid, i32 0, i32 31)
  br i1 %wanted, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %low, label %some, label %latch
some:
  br label %latch
latch:
  %chosen = phi i32 [ 1, %some ], [ 2, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %tid
  br i1 %more, label %loop, label %after
after:
  %count = mul i32 %next, 2
  br label %done
done:
  %outer = phi i32 [ 1, %entry ], [ 2, %after ]
  ret void
}

define ptx_kernel void @continues() {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  br label %loop
loop:
  %seen = phi i32 [ 0, %entry ], [ 1, %loop ], [ 2, %rest ]
  br i1 %odd, label %loop, label %rest
rest:
  br label %loop
}
