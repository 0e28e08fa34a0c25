; RUN: slp-vectorizer -arch=sm_50

define <2 x half> @has_no_arithmetic_on_pairs(<2 x half> %pair) {
  %x = extractelement <2 x half> %pair, i32 0
  %y = extractelement <2 x half> %pair, i32 1
  %a = fadd half %x, %x ; CHECK: %a = fadd half %x, %x
  %b = fadd half %y, %y ; CHECK: %b = fadd half %y, %y
  %low = insertelement <2 x half> poison, half %a, i32 0
  %both = insertelement <2 x half> %low, half %b, i32 1
  ret <2 x half> %both
}
