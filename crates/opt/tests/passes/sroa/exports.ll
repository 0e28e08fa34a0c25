; RUN: sroa
declare void @ints(i32, i32)

define void @unaligned_halves_leave_apart(ptr %out, i16 %low, i16 %high) {
  %pair = alloca [2 x i16], align 2 ; CHECK-NOT: alloca
  %second = getelementptr i8, ptr %pair, i64 2
  store i16 %low, ptr %pair
  store i16 %high, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %out, ptr align 2 %pair, i64 4, i1 false) ; CHECK: store i16 %low
  ; CHECK: store i16 %high
  ret void
}

define void @aligned_bytes_leave_together(ptr %out, i8 %low, i8 %high) {
  %pair = alloca [2 x i8], align 2
  %second = getelementptr i8, ptr %pair, i64 1
  store i8 %low, ptr %pair
  store i8 %high, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %out, ptr align 2 %pair, i64 2, i1 false) ; CHECK: store i16
  ; CHECK-NOT: store
  ret void
}

define void @pointers_are_not_packed(ptr %out, ptr %p) {
  %pair = alloca [2 x ptr], align 16 ; CHECK-NOT: alloca
  %second = getelementptr i8, ptr %pair, i64 8
  store ptr %p, ptr %pair
  store ptr %p, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %out, ptr align 16 %pair, i64 16, i1 false) ; CHECK: store ptr %p
  ; CHECK: store ptr %p
  ret void
}

define void @only_copied(ptr %out, ptr %in) {
  %temp = alloca [8 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %temp, ptr align 8 %in, i64 8, i1 false) ; CHECK: load i64
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr align 8 %temp, i64 8, i1 false) ; CHECK: store i64
  ret void
}

define void @too_large_to_spell_out(ptr %out) {
  %temp = alloca [1024 x i8], align 4 ; CHECK: alloca
  store i32 1, ptr %temp
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %temp, i64 1024, i1 false) ; CHECK: memcpy
  ret void
}

define void @arguments_are_read_one_by_one(ptr addrspace(101) %struct) {
  %pair = alloca [2 x i32], align 8
  call void @llvm.memcpy.p0.p101.i64(ptr align 8 %pair, ptr addrspace(101) align 8 %struct, i64 8, i1 false) ; CHECK: load i32, ptr addrspace(101)
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 0, ptr %second ; CHECK: load i32, ptr addrspace(101)
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  call void @ints(i32 %a, i32 %b)
  ret void
}
