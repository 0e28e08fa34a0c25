; RUN: sroa

@settable = addrspace(4) externally_initialized global [4 x i32] zeroinitializer, align 4
@written = addrspace(1) global [4 x i32] zeroinitializer, align 4

define i32 @constant_memory(i64 %i) {
  %copy = alloca [4 x i32] ; CHECK-NOT: alloca
  call void @llvm.lifetime.start.p0(ptr %copy) ; CHECK-NOT: lifetime
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %copy, ptr addrspace(4) align 4 @settable, i64 16, i1 false)
  %element = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %element
  ret i32 %v
}

define i32 @rule_1_other_threads_may_write_it(i64 %i) {
  %copy = alloca [4 x i32] ; CHECK: alloca
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %copy, ptr addrspace(1) align 4 @written, i64 16, i1 false)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %element = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %element
  ret i32 %v
}

define i32 @struct_that_is_only_read(ptr byval([4 x i32]) align 4 %struct, i64 %i) {
  %copy = alloca [4 x i32] ; CHECK-NOT: alloca
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %struct, i64 16, i1 false)
  %element = getelementptr i32, ptr %copy, i64 %i ; CHECK: ptr %struct
  %v = load i32, ptr %element
  ret i32 %v
}

define i32 @struct_that_is_written(ptr byval([4 x i32]) align 4 %struct, i64 %i) {
  %copy = alloca [4 x i32] ; CHECK: alloca
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %struct, i64 16, i1 false)
  store i32 0, ptr %struct
  %element = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %element
  ret i32 %v
}
