; RUN: dse -pass-remarks=dse -pass-remarks-missed=dse

; CHECK: remark: the store to {{.*}} is removed, because nothing reads it
; CHECK: missed: the store to {{.*}} stays, because of the barrier
; CHECK-NEXT: note: GPU rule 1
define void @stores(ptr addrspace(3) %tile) {
  store i32 1, ptr addrspace(3) %tile
  store i32 2, ptr addrspace(3) %tile
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 3, ptr addrspace(3) %tile
  ret void
}
