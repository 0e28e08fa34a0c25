; RUN: sroa
@weights = internal addrspace(1) constant [4 x i32] [i32 1, i32 4, i32 6, i32 4], align 4

define i32 @only_read(i64 %i) {
  %w = alloca [4 x i32]
  ; CHECK-NOT: alloca
  ; CHECK-NOT: memcpy
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %w, ptr addrspace(1) align 4 @weights, i64 16, i1 false)
  %element = getelementptr i32, ptr %w, i64 %i
  %v = load i32, ptr %element
  ret i32 %v
}

define i32 @also_written(i64 %i) {
  %w = alloca [4 x i32]        ; CHECK: alloca
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %w, ptr addrspace(1) align 4 @weights, i64 16, i1 false)
  store i32 0, ptr %w
  %element = getelementptr i32, ptr %w, i64 %i
  %v = load i32, ptr %element
  ret i32 %v
}
