; RUN: sroa,instcombine
declare void @byte(i8)
declare void @bool(i1)

define void @condition_fills_its_byte(i1 %c, i8 %byte) {
  %a = alloca i8
  %b = alloca i8
  store i1 %c, ptr %a ; CHECK: zext i1 %c to i8
  store i8 %byte, ptr %b
  %wide = load i8, ptr %a
  %bit = load i1, ptr %b ; CHECK: trunc i8 %byte to i1
  call void @byte(i8 %wide)
  call void @bool(i1 %bit)
  ret void
}

define i64 @half_of_a_wide_integer(i128 %x) {
  %u = alloca i128
  store i128 %x, ptr %u
  %upper = getelementptr i8, ptr %u, i64 8
  %high = load i64, ptr %upper ; CHECK: lshr i128 %x, 64
  ret i64 %high
}

define ptr @pointer_stays_one(ptr %p, ptr %out) {
  %u = alloca i64
  store ptr %p, ptr %u
  %bits = load i64, ptr %u ; CHECK: ptrtoint ptr %p to i64
  store i64 %bits, ptr %out
  %same = load ptr, ptr %u
  ret ptr %same ; CHECK: ret ptr %p
}

define i32 @fill_covers_part_of_a_field() {
  %u = alloca i32
  store i32 287454020, ptr %u
  %second = getelementptr i8, ptr %u, i64 1
  call void @llvm.memset.p0.i64(ptr %second, i8 0, i64 2, i1 false)
  %v = load i32, ptr %u
  ret i32 %v ; CHECK: ret i32 285212740
}

define i16 @copy_covers_part_of_a_field() {
  %from = alloca i32
  %to = alloca i16
  store i32 287454020, ptr %from
  %upper = getelementptr i8, ptr %from, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %upper, i64 2, i1 false)
  %v = load i16, ptr %to
  ret i16 %v ; CHECK: ret i16 4386
}

define i32 @through_a_cast_and_a_new_lifetime(i32 %x) {
  %pair = alloca [2 x i32] ; CHECK-NOT: alloca
  call void @llvm.lifetime.start.p0(ptr %pair)
  %local = addrspacecast ptr %pair to ptr addrspace(5)
  %second = getelementptr i8, ptr addrspace(5) %local, i64 4
  store i32 %x, ptr addrspace(5) %second
  %v = load i32, ptr addrspace(5) %second
  call void @llvm.lifetime.end.p0(ptr %pair)
  ret i32 %v ; CHECK: ret i32 %x
}

define i32 @variable_length(i64 %n) {
  %array = alloca [2 x i32] ; CHECK: alloca
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 %n, i1 false)
  %v = load i32, ptr %array ; CHECK: %v = load i32, ptr %array
  ret i32 %v
}
