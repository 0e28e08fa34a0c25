; RUN: memcpyopt,dse

define void @through_a_temporary(ptr noalias %out, ptr %in) {
  %temp = alloca [64 x i8]    ; CHECK-NOT: %temp
  call void @llvm.memcpy.p0.p0.i64(ptr %temp, ptr %in, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temp, i64 64, i1 false) ; CHECK: %out, ptr align 1 %in
  ret void
}

define void @rule_4_ends_may_overlap(ptr %out, ptr %in) {
  %temp = alloca [64 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %temp, ptr %in, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temp, i64 64, i1 false) ; CHECK: %out, ptr align 1 %temp
  ret void
}

define void @rule_1_barrier_may_change_the_source(ptr noalias %out, ptr %in) {
  %temp = alloca [64 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %temp, ptr %in, i64 64, i1 false)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temp, i64 64, i1 false) ; CHECK: %out, ptr align 1 %temp
  ret void
}

define void @from_a_fill(ptr %out, ptr noalias %longer) {
  %temp = alloca [64 x i8]
  call void @llvm.memset.p0.i64(ptr %temp, i8 0, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temp, i64 32, i1 false)    ; CHECK: memset.p0.i64(ptr align 1 %out
  call void @llvm.memcpy.p0.p0.i64(ptr %longer, ptr %temp, i64 64, i1 false) ; CHECK: memcpy
  ret void
}

define void @from_unset_memory_or_to_itself(ptr %out) {
  %temp = alloca [64 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temp, i64 64, i1 false) ; CHECK-NOT: memcpy
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %out, i64 64, i1 false)
  ret void
}

define i32 @indexed_load(ptr %in, i64 %i) {
  %temp = alloca [64 x i8], align 4 ; CHECK-NOT: %temp
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %temp, ptr align 4 %in, i64 64, i1 false)
  %p = getelementptr i8, ptr %temp, i64 %i ; CHECK: getelementptr i8, ptr %in, i64 %i
  %a = load i32, ptr %p
  ret i32 %a
}

define i32 @rule_5_volatile_load(ptr %in) {
  %temp = alloca [64 x i8], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %temp, ptr align 4 %in, i64 64, i1 false)
  %a = load volatile i32, ptr %temp ; CHECK: load volatile i32, ptr %temp
  ret i32 %a
}
