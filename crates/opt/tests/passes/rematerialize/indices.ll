; RUN: rematerialize -remat-indices
define ptx_kernel void @two_parameters(ptr %a, ptr %b, i32 %i) {
  %wide = sext i32 %i to i64
  %bytes = shl i64 %wide, 2                          ; CHECK: shl i64 %wide, 2
  %from = getelementptr i8, ptr %a, i64 %bytes       ; CHECK-NEXT: getelementptr i8, ptr %a
  %x = load float, ptr %from, align 4                ; CHECK: shl i64 %wide, 2
  %to = getelementptr i8, ptr %b, i64 %bytes         ; CHECK-NEXT: getelementptr i8, ptr %b
  store float %x, ptr %to, align 4
  ret void
}

; These addresses are in registers anyway.
define void @two_arguments(ptr %a, ptr %b, i32 %i) {
  %wide = sext i32 %i to i64
  %bytes = shl i64 %wide, 2                          ; CHECK: shl i64 %wide, 2
  %from = getelementptr i8, ptr %a, i64 %bytes       ; CHECK-NOT: shl
  %x = load float, ptr %from, align 4
  %to = getelementptr i8, ptr %b, i64 %bytes
  store float %x, ptr %to, align 4
  ret void
}
