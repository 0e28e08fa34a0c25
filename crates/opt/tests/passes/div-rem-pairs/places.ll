; RUN: div-rem-pairs

define i32 @quotient_first(i32 %i, i32 %width) {
  %row = udiv exact i32 %i, %width ; CHECK: %row = udiv i32 %i, %width
  %column = urem i32 %i, %width ; CHECK-NEXT: mul i32 %row, %width
  ret i32 %column ; CHECK-NEXT: sub i32 %i,
}

define i32 @in_different_arms(i1 %c, i32 %i, i32 %width) {
  br i1 %c, label %left, label %right
left:
  %row = udiv i32 %i, %width
  ret i32 %row
right:
  %column = urem i32 %i, %width ; CHECK: %column = urem i32 %i, %width
  ret i32 %column
}
