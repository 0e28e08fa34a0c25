; RUN: sm_75 -fmad=false -ftz -prec-div=false -prec-sqrt=false
define float @single(float %a, float %b) {
  %product = fmul contract float %a, %b        ; CHECK: mul.rn.ftz.f32
  %sum = fadd contract float %a, %product      ; CHECK: add.rn.ftz.f32
  %ratio = fdiv float %sum, %b                 ; CHECK: div.full.ftz.f32
  %root = call float @llvm.sqrt.f32(float %ratio)   ; CHECK: sqrt.approx.ftz.f32
  ret float %root
}

define double @double_is_always_precise(double %a, double %b) {
  %ratio = fdiv double %a, %b                  ; CHECK: div.rn.f64
  ret double %ratio
}
