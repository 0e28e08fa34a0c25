; RUN: gvn -pass-remarks=gvn -pass-remarks-missed=gvn
; CHECK: remark: `again` is not loaded, because its value is known
; CHECK-NEXT: missed: `after` is loaded again, because of the barrier
; CHECK-NEXT: note: GPU rule 1
; CHECK-NEXT: missed: `last` is loaded again, because of the store
; CHECK-NEXT: note: GPU rule 4

define void @reloads(ptr addrspace(3) %tile, ptr %any) {
  %first = load i32, ptr addrspace(3) %tile
  %again = load i32, ptr addrspace(3) %tile
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %after = load i32, ptr addrspace(3) %tile
  store i32 %again, ptr %any
  %last = load i32, ptr addrspace(3) %tile
  ret void
}
