; RUN: div-rem-pairs
define i32 @remainder_first(i32 %i, i32 %width) {
  %column = srem i32 %i, %width   ; CHECK: %row = sdiv i32 %i, %width
  %row = sdiv i32 %i, %width      ; CHECK-NEXT: mul i32 %row, %width
  %sum = add i32 %row, %column    ; CHECK-NEXT: sub i32 %i,
  ret i32 %sum
}

define i32 @different_signs(i32 %i, i32 %width) {
  %row = udiv i32 %i, %width
  %column = srem i32 %i, %width   ; CHECK: srem
  %sum = add i32 %row, %column
  ret i32 %sum
}
