; RUN: infer-callee-spaces,infer-address-spaces
@tile = internal addrspace(3) global [64 x i32] undef

define internal void @helper(ptr %always_shared, ptr %either) noinline {
  store i32 1, ptr %always_shared ; CHECK: store i32 1, ptr addrspace(3)
  store i32 2, ptr %either     ; CHECK: store i32 2, ptr %either
  ret void
}

define void @visible_outside(ptr %p) noinline {
  store i32 3, ptr %p          ; CHECK: store i32 3, ptr %p
  ret void
}

define ptx_kernel void @kernel(ptr %global) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  call void @helper(ptr %shared, ptr %shared)
  call void @helper(ptr %shared, ptr %global)
  call void @visible_outside(ptr %shared)
  ret void
}
