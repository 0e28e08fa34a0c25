; RUN: inline,gvn
; RUN: inline,newgvn
; `__restrict__` lets a load pass this thread's own stores, and never a barrier (GPU rule 1).
define internal i32 @reads_twice(ptr noalias %in, ptr noalias %out) {
  %before = load i32, ptr %in
  store i32 0, ptr %out
  %after = load i32, ptr %in
  ret i32 %after
}

define internal i32 @waits_between(ptr noalias %in) {
  %before = load i32, ptr %in
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %after = load i32, ptr %in
  %sum = add i32 %before, %after
  ret i32 %sum
}

define i32 @across_a_store(ptr %a, ptr %b) {
  %result = call i32 @reads_twice(ptr %a, ptr %b)
  ret i32 %result ; CHECK: ret i32 %before
}

define i32 @across_a_barrier(ptr %a) {
  %result = call i32 @waits_between(ptr %a)
  ret i32 %result ; CHECK: add i32 %before, %after
}
