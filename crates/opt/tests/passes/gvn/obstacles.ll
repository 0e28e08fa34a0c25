; RUN: gvn -pass-remarks-missed=gvn

; CHECK: missed: `stored` is loaded again, because of the barrier
; CHECK-NOT: missed
define void @after_a_store(ptr addrspace(3) %tile, ptr addrspace(3) %other) {
  store i32 1, ptr addrspace(3) %tile
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %stored = load i32, ptr addrspace(3) %tile
  %never_stored = load i32, ptr addrspace(3) %other
  ret void
}
