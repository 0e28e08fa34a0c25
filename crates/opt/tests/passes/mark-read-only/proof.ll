; RUN: mark-read-only

define ptx_kernel void @restrict(ptr addrspace(1) noalias %in, ptr addrspace(1) %other, ptr addrspace(1) %out) {
  %a = load i32, ptr addrspace(1) %in          ; CHECK: %a = load {{.*}}!invariant.load
  %b = load i32, ptr addrspace(1) %other       ; CHECK: %b = load {{.*align 4$}}
  %c = load volatile i32, ptr addrspace(1) %in ; CHECK: %c = load {{.*align 4$}}
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %a, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @written_later(ptr addrspace(1) noalias %data, i64 %i) {
  %a = load i32, ptr addrspace(1) %data        ; CHECK-NOT: !invariant.load
  %p = getelementptr i32, ptr addrspace(1) %data, i64 %i
  store i32 %a, ptr addrspace(1) %p
  ret void
}

define ptx_kernel void @written_through_an_integer(ptr addrspace(1) noalias %data) {
  %a = load i32, ptr addrspace(1) %data        ; CHECK-NOT: !invariant.load
  %bits = ptrtoint ptr addrspace(1) %data to i64
  %p = inttoptr i64 %bits to ptr
  store i32 %a, ptr %p
  ret void
}

define ptx_kernel void @rule_1_fence_awaits_outside_data(ptr addrspace(1) %data, ptr addrspace(1) noalias %out) {
  call void @llvm.nvvm.membar.sys()
  %a = load i32, ptr addrspace(1) %data        ; CHECK-NOT: !invariant.load
  store i32 %a, ptr addrspace(1) %out
  ret void
}

define i32 @the_caller_may_write(ptr addrspace(1) noalias %in) {
  %a = load i32, ptr addrspace(1) %in          ; CHECK-NOT: !invariant.load
  ret i32 %a
}
