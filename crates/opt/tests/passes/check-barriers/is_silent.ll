; RUN: check-barriers
; CHECK-NOT: warning

define ptx_kernel void @threads_that_return(ptr %out, i32 %n, i1 %flag) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  br i1 %odd, label %test, label %stay
test:
  %beyond = icmp uge i32 %tid, %n
  br i1 %beyond, label %leave, label %stay
leave:
  store i32 0, ptr %out
  br label %done
stay:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %out
  br label %done
done:
  ret void
}

define ptx_kernel void @decided_by_the_whole_block(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 %odd)
  br i1 %any, label %some, label %all
some:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %all
all:
  store i32 0, ptr %out
  ret void
}

define void @parameter_may_be_uniform(i1 %wanted, ptr %out) {
  br i1 %wanted, label %some, label %all
some:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %all
all:
  store i32 0, ptr %out
  ret void
}

define ptx_kernel void @irreducible_cycle_elsewhere(i1 %which, i32 %n, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %fork
fork:
  br i1 %odd, label %one, label %other
one:
  br label %other
other:
  br i1 %which, label %one, label %done
done:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define ptx_kernel void @block_index_from_the_global_one(i32 %n, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, %size
  %global = add i32 %first, %tid
  %row = udiv i32 %global, %size
  %inside = icmp ult i32 %row, %n
  br i1 %inside, label %some, label %all
some:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %all
all:
  store i32 0, ptr %out
  ret void
}
