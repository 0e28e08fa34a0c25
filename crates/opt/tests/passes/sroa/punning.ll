; RUN: sroa
define i32 @float_as_int(float %f) {
  %u = alloca i32
  store float %f, ptr %u
  %bits = load i32, ptr %u     ; CHECK: bitcast float %f to i32
  ret i32 %bits
}

define i8 @byte_of_a_word() {
  %u = alloca i32
  store i32 305419896, ptr %u
  %second = getelementptr i8, ptr %u, i64 1
  %byte = load i8, ptr %second ; CHECK: lshr i32 305419896, 8
  ret i8 %byte
}

define double @from_halves(i32 %low, i32 %high) {
  %u = alloca double
  store i32 %low, ptr %u
  %upper = getelementptr i8, ptr %u, i64 4
  store i32 %high, ptr %upper
  ; CHECK: zext i32 %low to i64
  ; CHECK: zext i32 %high to i64
  ; CHECK: shl i64 {{.*}}, 32
  %d = load double, ptr %u     ; CHECK: bitcast i64
  ret double %d
}

define float @lane(<4 x float> %v) {
  %u = alloca <4 x float>
  store <4 x float> %v, ptr %u
  %third = getelementptr i8, ptr %u, i64 8
  %x = load float, ptr %third  ; CHECK: extractelement <4 x float> %v, i32 2
  ret float %x
}
