; RUN: instcombine
define float @one_operation_in_double(float %x) {
  %wide = fpext float %x to double
  %half = fmul double %wide, 0.5 ; CHECK: fmul float %x, 0.5
  %r = fptrunc double %half to float
  ret float %r
}

; No float is exactly 0.1.
define float @inexact_constant(float %x) {
  %wide = fpext float %x to double
  %tenth = fmul double %wide, 0.1 ; CHECK: fmul double
  %r = fptrunc double %tenth to float
  ret float %r
}

define float @division(float %x) {
  %quarter = fdiv float %x, 4.0 ; CHECK: fmul float %x, 0.25
  %third = fdiv float %quarter, 3.0 ; CHECK: fdiv float %quarter, 3.0
  %fifth = fdiv arcp float %third, 5.0 ; CHECK: fmul arcp float %third
  ret float %fifth
}

; `fadd` commutes without any flag, but is not regrouped.
define float @commutes(float %x) {
  %a = fadd float 1.0, %x      ; CHECK: %a = fadd float %x, 1.0
  %b = fadd float %a, 2.0      ; CHECK: %b = fadd float %a, 2.0
  ret float %b
}

define float @negations(float %x, float %y) {
  %opposite = fneg float %y
  %r = fadd contract float %x, %opposite ; CHECK: fsub contract float %x, %y
  ret float %r
}
