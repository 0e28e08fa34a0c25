; RUN: infer-address-spaces

; A kernel loads only global pointers, as long as no other kind of address gets away from it.
@tile = internal addrspace(3) global [64 x i32] undef
declare void @work()

define ptx_kernel void @addresses_stay_here(ptr %table, ptr byval(i32) %struct, i64 %bits) {
  %own = alloca i32
  call void @llvm.lifetime.start.p0(ptr %own) ; CHECK: @llvm.lifetime.start.p5
  %field = load i32, ptr %struct
  store i32 %field, ptr %own
  store i32 0, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  call void asm sideeffect "membar.gl;", ""()
  %p = load ptr, ptr %table
  store i32 1, ptr %p ; CHECK: store i32 1, ptr addrspace(1)
  %q = inttoptr i64 %bits to ptr
  store i32 2, ptr %q ; CHECK: store i32 2, ptr addrspace(1)
  ret void
}

define ptx_kernel void @local_address_is_stored(ptr %table) {
  %own = alloca i32
  store ptr %own, ptr %table
  %p = load ptr, ptr %table
  store i32 1, ptr %p ; CHECK: store i32 1, ptr %p
  ret void
}

define ptx_kernel void @callee_may_store_one(ptr %table) {
  call void @work()
  %p = load ptr, ptr %table
  store i32 1, ptr %p ; CHECK: store i32 1, ptr %p
  ret void
}

define ptx_kernel void @assembly_makes_one(ptr %table) {
  %bits = call i64 asm "cvta.shared.u64 $0, 0;", "=l"()
  %p = inttoptr i64 %bits to ptr
  store i32 1, ptr %p ; CHECK: store i32 1, ptr %p
  ret void
}

define ptx_kernel void @address_of_a_struct_is_stored(ptr %table, ptr readonly byval(i32) %struct) {
  store ptr %struct, ptr %table
  %p = load ptr, ptr %table
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret void
}
