; RUN: instsimplify
declare void @floats(float, float)
declare void @double(double)

define void @identities(float %x) {
  %minus_zero = fsub float %x, 0.0
  %minus_minus_zero = fsub float %x, -0.0
  %times_one = fmul float 1.0, %x
  %times_two = fmul float 2.0, %x
  %by_one = fdiv float %x, 1.0
  %reciprocal = fdiv float 1.0, %x
  call void @floats(float %minus_zero, float %minus_minus_zero) ; CHECK: @floats(float %x, float %minus_minus_zero)
  call void @floats(float %times_one, float %times_two) ; CHECK: @floats(float %x, float %times_two)
  call void @floats(float %by_one, float %reciprocal) ; CHECK: @floats(float %x, float %reciprocal)
  ret void
}

; Each of these turns a denormal `float` into zero. A `double` is never flushed.
define void @flushing(float %x, double %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %single = fmul float %x, 1.0
  %wide = fpext float %x to double
  %back = fptrunc double %wide to float
  %double = fmul double %y, 1.0
  call void @floats(float %single, float %back) ; CHECK: @floats(float %single, float %back)
  call void @double(double %double) ; CHECK: @double(double %y)
  ret void
}

define void @done_twice(float %x) {
  %opposite = fneg float %x
  %size = call float @llvm.fabs.f32(float %x)
  %floor = call float @llvm.floor.f32(float %x)
  %a = fneg float %opposite
  %b = fneg float %size
  %c = call float @llvm.fabs.f32(float %size)
  %d = call float @llvm.fabs.f32(float %floor)
  %e = call float @llvm.floor.f32(float %floor)
  %f = call float @llvm.floor.f32(float %size)
  call void @floats(float %a, float %b) ; CHECK: @floats(float %x, float %b)
  call void @floats(float %c, float %d) ; CHECK: @floats(float %size, float %d)
  call void @floats(float %e, float %f) ; CHECK: @floats(float %floor, float %f)
  ret void
}
