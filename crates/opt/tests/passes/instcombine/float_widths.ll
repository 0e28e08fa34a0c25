; RUN: instcombine
declare void @double(double)
declare void @floats(float, float)
declare void @float(float)
declare void @half(half)
declare void @bools(i1, i1)
declare void @bool(i1)
declare void @doubles(double, double)
declare void @int(i32)

; The reciprocal of 2^127 is a denormal `float`.
define void @reciprocals(float %x, double %y, half %h, float %divisor) {
  %double = fdiv double %y, 8.0 ; CHECK: %double = fmul double %y, 0.125
  %huge = fdiv float %x, 0x47E0000000000000 ; CHECK: %huge = fdiv float %x
  %zero = fdiv arcp float %x, 0.0 ; CHECK: %zero = fdiv arcp float %x, 0.0
  %variable = fdiv arcp float %x, %divisor ; CHECK: %variable = fdiv arcp float %x, %divisor
  %half = fdiv half %h, 2.0 ; CHECK: %half = fdiv half %h
  call void @double(double %double)
  call void @floats(float %huge, float %zero)
  call void @float(float %variable)
  call void @half(half %half)
  ret void
}

; A `double` holds every 32-bit integer, so only the second conversion rounds.
define void @integer_through_double(i32 %word, i64 %long) {
  %exact = sitofp i32 %word to double
  %once = fptrunc double %exact to float ; CHECK: %once = sitofp i32 %word to float
  %rounded = sitofp i64 %long to double
  %twice = fptrunc double %rounded to float ; CHECK: %twice = fptrunc double %rounded to float
  call void @floats(float %once, float %twice)
  ret void
}

define void @operations_through_double(float %x, double %y) {
  %wide = fpext float %x to double
  %root = call double @llvm.sqrt.f64(double %wide)
  %single = fptrunc double %root to float ; CHECK: %single = call float @llvm.sqrt.f32(float %x)
  %mixed = fadd double %wide, %y
  %not_single = fptrunc double %mixed to float ; CHECK: %not_single = fptrunc double %mixed to float
  %fused = call double @llvm.fma.f64(double %wide, double %wide, double %wide)
  %rounds_twice = fptrunc double %fused to float ; CHECK: %rounds_twice = fptrunc double %fused to float
  %needed = fmul double %wide, %wide
  %kept = fptrunc double %needed to float ; CHECK: %kept = fptrunc double %needed to float
  %sum = fadd double %wide, %wide
  %to_half = fptrunc double %sum to half ; CHECK: %to_half = fptrunc double %sum to half
  call void @floats(float %single, float %not_single)
  call void @floats(float %rounds_twice, float %kept)
  call void @double(double %needed)
  call void @half(half %to_half)
  ret void
}

define void @comparisons(float %x, half %h) {
  %wide = fpext float %x to double
  %from_half = fpext half %h to double
  %exact = fcmp olt double %wide, 0.5 ; CHECK: %exact = fcmp olt float %x, 0.5
  %inexact = fcmp olt double %wide, 0.1 ; CHECK: %inexact = fcmp olt double %wide
  %other_type = fcmp olt double %wide, %from_half ; CHECK: %other_type = fcmp olt double %wide, %from_half
  call void @bools(i1 %exact, i1 %inexact)
  call void @bool(i1 %other_type)
  ret void
}

define void @exact_functions(float %x, float %y) {
  %wide = fpext float %x to double ; CHECK: call float @llvm.floor.f32(float %x)
  %floor = call double @llvm.floor.f64(double %wide) ; CHECK-NEXT: %floor = fpext float
  %other = fpext float %y to double
  %root = call double @llvm.sqrt.f64(double %other) ; CHECK: %root = call double @llvm.sqrt.f64(double %other)
  %needed = fpext float %y to double
  %ceiling = call double @llvm.ceil.f64(double %needed) ; CHECK: %ceiling = call double @llvm.ceil.f64(double %needed)
  call void @doubles(double %floor, double %root)
  call void @doubles(double %ceiling, double %needed)
  ret void
}

; In `float` the denormal product would be flushed.
define void @flushing(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %wide = fpext float %x to double
  %half = fmul double %wide, 0.5 ; CHECK: %half = fmul double %wide, 0.5
  %tiny = fcmp ogt double %half, 0.0
  %single = fptrunc double %half to float
  %positive = fcmp ogt double %wide, 0.0 ; CHECK: %positive = fcmp ogt double %wide, 0.0
  %whole = fptosi double %wide to i32 ; CHECK: %whole = fptosi double %wide to i32
  call void @float(float %single)
  call void @bools(i1 %tiny, i1 %positive)
  call void @int(i32 %whole)
  ret void
}
