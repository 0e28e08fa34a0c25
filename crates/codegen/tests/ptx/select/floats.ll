; RUN: sm_75
define float @contracted(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b    ; CHECK-NOT: mul
  %sum = fadd contract float %c, %product  ; CHECK: fma.rn.f32
  ret float %sum
}

; Without the flag, the rounding is stated, so that ptxas does not fuse them either.
define float @rounded_twice(float %a, float %b, float %c) {
  %product = fmul float %a, %b             ; CHECK: mul.rn.f32
  %sum = fadd contract float %c, %product  ; CHECK: add.f32
  %inverse = fdiv float 1.0, %sum          ; CHECK: rcp.rn.f32
  ret float %inverse
}

define <2 x half> @pairs(<2 x half> %a, <2 x half> %b) {
  %sum = fadd contract <2 x half> %a, %b   ; CHECK: add.f16x2
  ret <2 x half> %sum
}
