; RUN: sroa
define float @array(float %a, float %b) {
  %sum = alloca [4 x float]
  ; CHECK-NOT: alloca
  call void @llvm.memset.p0.i64(ptr align 4 %sum, i8 0, i64 16, i1 false)
  %second = getelementptr i8, ptr %sum, i64 4
  %third = getelementptr i8, ptr %sum, i64 8
  store float %a, ptr %second
  %x = load float, ptr %second
  %y = load float, ptr %third
  %r = fadd float %x, %y       ; CHECK: fadd float %a, 0.0
  ret float %r
}

define float @variable_index(i64 %i) {
  %sum = alloca [4 x float]    ; CHECK: alloca
  call void @llvm.memset.p0.i64(ptr align 4 %sum, i8 0, i64 16, i1 false)
  %element = getelementptr float, ptr %sum, i64 %i
  %x = load float, ptr %element ; CHECK: load float
  ret float %x
}

; The temporary is only copied, and takes its fields from its neighbours: the pointer stays one.
define ptr @copied_through(ptr %p) {
  %a = alloca [16 x i8], align 8
  %temporary = alloca [16 x i8], align 8
  %b = alloca [16 x i8], align 8
  %in = getelementptr i8, ptr %a, i64 8
  store ptr %p, ptr %in
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %temporary, ptr align 8 %a, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %b, ptr align 8 %temporary, i64 16, i1 false)
  %out = getelementptr i8, ptr %b, i64 8
  %q = load ptr, ptr %out
  ret ptr %q                   ; CHECK: ret ptr %p
}

; Both fields are read before either is written.
define i32 @overlapping_move(i32 %x, i32 %y) {
  %a = alloca [3 x i32]
  %one = getelementptr i8, ptr %a, i64 4
  %two = getelementptr i8, ptr %a, i64 8
  store i32 %x, ptr %a
  store i32 %y, ptr %one
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %one, ptr align 4 %a, i64 8, i1 false)
  %last = load i32, ptr %two
  ret i32 %last                ; CHECK: ret i32 %y
}
