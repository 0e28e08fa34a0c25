; RUN: slp-vectorizer
declare void @half(half)

define <2 x half> @constants_cost_nothing(<2 x half> %pair) {
  %x = extractelement <2 x half> %pair, i32 0
  %y = extractelement <2 x half> %pair, i32 1
  %a = fadd contract half %x, 1.0
  %b = fadd half %y, 2.0 ; CHECK: fadd <2 x half> %pair
  %low = insertelement <2 x half> poison, half %a, i32 0
  %both = insertelement <2 x half> %low, half %b, i32 1
  ret <2 x half> %both
}

define <2 x half> @lane_is_needed_alone(<2 x half> %pair) {
  %x = extractelement <2 x half> %pair, i32 0
  %y = extractelement <2 x half> %pair, i32 1
  %a = fadd half %x, %x ; CHECK: %a = fadd half %x, %x
  %b = fadd half %y, %y ; CHECK: %b = fadd half %y, %y
  call void @half(half %b)
  %low = insertelement <2 x half> poison, half %a, i32 0
  %both = insertelement <2 x half> %low, half %b, i32 1
  ret <2 x half> %both
}

define <2 x float> @floats_have_no_such_instruction(<2 x float> %pair) {
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %a = fadd float %x, %x ; CHECK: %a = fadd float %x, %x
  %b = fadd float %y, %y ; CHECK: %b = fadd float %y, %y
  %low = insertelement <2 x float> poison, float %a, i32 0
  %both = insertelement <2 x float> %low, float %b, i32 1
  ret <2 x float> %both
}
