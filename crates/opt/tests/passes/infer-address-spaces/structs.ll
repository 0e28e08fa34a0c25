; RUN: infer-address-spaces
declare void @observe(ptr)

define ptx_kernel void @only_read(ptr byval([32 x i8]) align 8 %s, i64 %i) {
  ; CHECK-NOT: alloca
  %field = getelementptr ptr, ptr %s, i64 %i
  %p = load ptr, ptr %field    ; CHECK: load ptr, ptr addrspace(101)
  store i32 0, ptr %p          ; CHECK: store i32 0, ptr addrspace(1)
  ret void
}

define ptx_kernel void @written(ptr byval([32 x i8]) align 8 %s) {
  ; CHECK: alloca [32 x i8]
  ; CHECK: @llvm.memcpy.p5.p101
  store i32 0, ptr %s          ; CHECK: store i32 0, ptr addrspace(5)
  ret void
}

define ptx_kernel void @escapes(ptr byval([32 x i8]) align 8 %s) {
  call void @observe(ptr %s)   ; CHECK: alloca [32 x i8]
  ret void
}

define ptx_kernel void @grid_constant(ptr readonly byval([32 x i8]) align 8 %s) {
  ; CHECK-NOT: alloca
  call void @observe(ptr %s)   ; CHECK: @observe(ptr %s)
  ret void
}

@set_by_the_host = addrspace(4) externally_initialized global ptr null
@table = addrspace(4) externally_initialized global [4 x i32] zeroinitializer
@into_the_table = addrspace(4) externally_initialized global ptr addrspacecast (ptr addrspace(4) @table to ptr)

define i32 @from_constant_memory() {
  %p = load ptr, ptr addrspace(4) @set_by_the_host
  store i32 0, ptr %p          ; CHECK: store i32 0, ptr addrspace(1)
  %q = load ptr, ptr addrspace(4) @into_the_table
  %v = load i32, ptr %q        ; CHECK: load i32, ptr %q
  ret i32 %v
}
