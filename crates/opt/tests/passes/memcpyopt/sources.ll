; RUN: memcpyopt

define void @part_of_a_copy(ptr noalias %out, ptr %in) {
  %temp = alloca [64 x i8], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %temp, ptr align 16 %in, i64 32, i1 false)
  %inside = getelementptr i8, ptr %temp, i64 4
  ; CHECK: getelementptr inbounds i8, ptr %in, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %inside, i64 28, i1 false) ; CHECK-NEXT: {{memcpy.*%out, ptr align 4 %[0-9]}}
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %inside, i64 32, i1 false) ; CHECK-NEXT: %inside
  ret void
}

define void @nothing_or_something(ptr %out, ptr %in) {
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 0, i1 false) ; CHECK-NOT: i64 0
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 1, i1 false) ; CHECK: i64 1
  ret void
}

define void @set_on_one_path(i1 %c, ptr %out) {
  %temp = alloca i64
  br i1 %c, label %then, label %join
then:
  store i64 1, ptr %temp
  br label %join
join:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temp, i64 8, i1 false) ; CHECK: memcpy
  ret void
}

define void @set_by_a_store(ptr %out) {
  %temp = alloca i64
  store i64 1, ptr %temp
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temp, i64 8, i1 false) ; CHECK: %out, ptr align 1 %temp
  ret void
}

define void @new_lifetime_is_unset(ptr %out) {
  %temp = alloca i64
  %second = alloca i64
  store i64 1, ptr %temp
  call void @llvm.lifetime.start.p0(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %temp, i64 8, i1 false) ; CHECK-NOT: (ptr align 1 %second
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %second, i64 8, i1 false)
  ret void
}

define void @loads_that_stay(ptr %in, i64 %i) {
  %misaligned = alloca [16 x i8], align 4
  %half_copied = alloca [16 x i8], align 4
  %patched = alloca [16 x i8], align 4
  %plain = alloca [16 x i8], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %misaligned, ptr %in, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %half_copied, ptr align 4 %in, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %patched, ptr align 4 %in, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %plain, ptr align 4 %in, i64 16, i1 false)
  store i8 0, ptr %patched
  %a = load i32, ptr %misaligned ; CHECK: %a = load i32, ptr %misaligned
  %b = load i32, ptr %half_copied ; CHECK: %b = load i32, ptr %half_copied
  %c = load i32, ptr %patched ; CHECK: %c = load i32, ptr %patched
  %redirected = load i32, ptr %plain ; CHECK: %redirected = load i32, ptr %in
  store i32 0, ptr %in
  %source_has_changed = load i32, ptr %plain ; CHECK: %source_has_changed = load i32, ptr %plain
  ret void
}
