; RUN: instcombine
declare void @floats(float, float)
declare void @double(double)
declare void @bools(i1, i1)

define void @negated_operands(float %x, float %y) {
  %minus_x = fneg float %x
  %minus_y = fneg float %y
  %sum = fadd float %minus_x, %y ; CHECK: %sum = fsub float %y, %x
  %difference = fsub float %x, %minus_y ; CHECK: %difference = fadd float %x, %y
  %from_negative = fsub float %minus_x, %y ; CHECK: %from_negative = fsub float %minus_x, %y
  %product = fmul float %minus_x, %minus_y ; CHECK: %product = fmul float %x, %y
  %by_constant = fdiv float %minus_x, 3.0 ; CHECK: %by_constant = fdiv float %x, -3.0
  %one_sign = fmul float %minus_x, %y ; CHECK: %one_sign = fmul float %minus_x, %y
  call void @floats(float %sum, float %difference)
  call void @floats(float %from_negative, float %product)
  call void @floats(float %by_constant, float %one_sign)
  ret void
}

; `0.0 - 0.0` is `0.0`, where a negation gives `-0.0`.
define void @only_a_negation(float %x) {
  %from_minus_zero = fsub float -0.0, %x ; CHECK: %from_minus_zero = fneg float %x
  %from_zero = fsub float 0.0, %x ; CHECK: %from_zero = fsub float 0.0, %x
  %by_minus_one = fmul float %x, -1.0 ; CHECK: %by_minus_one = fneg float %x
  %by_minus_two = fmul float %x, -2.0 ; CHECK: %by_minus_two = fmul float %x, -2.0
  call void @floats(float %from_minus_zero, float %from_zero)
  call void @floats(float %by_minus_one, float %by_minus_two)
  ret void
}

define void @negation_would_not_flush(float %x, double %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %difference = fsub float -0.0, %x ; CHECK: %difference = fsub float -0.0, %x
  %product = fmul float %x, -1.0 ; CHECK: %product = fmul float %x, -1.0
  %double = fmul double %y, -1.0 ; CHECK: %double = fneg double %y
  call void @floats(float %difference, float %product)
  call void @double(double %double)
  ret void
}

define void @size_ignores_the_sign(float %x) {
  %opposite = fneg float %x
  %size = call float @llvm.fabs.f32(float %opposite) ; CHECK: @llvm.fabs.f32(float %x)
  %floor = call float @llvm.floor.f32(float %opposite) ; CHECK: %floor = call float @llvm.floor.f32(float %opposite)
  call void @floats(float %size, float %floor)
  ret void
}

define void @constant_goes_right(float %x, float %y) {
  %swapped = fcmp ult float 1.0, %x ; CHECK: %swapped = fcmp ugt float %x, 1.0
  %kept = fcmp ult float %y, %x ; CHECK: %kept = fcmp ult float %y, %x
  call void @bools(i1 %swapped, i1 %kept)
  ret void
}
