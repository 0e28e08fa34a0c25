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
