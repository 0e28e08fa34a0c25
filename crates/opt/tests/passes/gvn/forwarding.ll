; RUN: gvn

define i32 @bits_of_a_float(ptr %p, float %x) {
  store float %x, ptr %p
  %bits = load i32, ptr %p    ; CHECK: %bits = bitcast float %x to i32
  ret i32 %bits
}

define i8 @byte_of_a_word(ptr %p) {
  store i32 287454020, ptr %p
  %q = getelementptr i8, ptr %p, i64 2
  %byte = load i8, ptr %q
  ret i8 %byte                ; CHECK: ret i8 34
}

define float @lane_of_a_vector(ptr %p, <4 x float> %v) {
  store <4 x float> %v, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  %z = load float, ptr %q     ; CHECK: %z = extractelement <4 x float> %v, i32 2
  ret float %z
}

define i16 @fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 16, i1 false)
  %q = getelementptr i8, ptr %p, i64 14
  %inside = load i16, ptr %q
  ret i16 %inside             ; CHECK: ret i16 257
}

define i32 @wider_than_the_store(ptr %p) {
  store i16 1, ptr %p
  %word = load i32, ptr %p    ; CHECK: %word = load
  ret i32 %word
}
