; RUN: nary-reassociate

define i32 @part_is_in_another_arm(i1 %c, i32 %a, i32 %b, i32 %d) {
  br i1 %c, label %left, label %right
left:
  %x = mul i32 %a, %d
  ret i32 %x
right:
  %inner = mul i32 %a, %b
  %y = mul i32 %inner, %d ; CHECK: %y = mul i32 %inner, %d
  ret i32 %y
}

; A constant that comes last may become an address's offset.
define i32 @constant_stays_outside(i32 %a, i32 %b) {
  %x = add i32 %a, 4
  %inner = add i32 %a, %b
  %y = add i32 %inner, 4 ; CHECK: %y = add i32 %inner, 4
  ret i32 %y
}
