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
