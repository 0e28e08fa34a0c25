; RUN: nary-reassociate
define i32 @reuses(i32 %a, i32 %b, i32 %c, ptr %p) {
  %x = add nsw i32 %a, %c        ; CHECK: %x = add i32 %a, %c
  store i32 %x, ptr %p, align 4
  %inner = add i32 %a, %b
  %y = add i32 %inner, %c        ; CHECK: %y = add i32 %x, %b
  ret i32 %y
}

; Nothing is saved while the inner sum is needed.
define i32 @inner_is_needed(i32 %a, i32 %b, i32 %c, ptr %p) {
  %x = add i32 %a, %c
  %inner = add i32 %a, %b
  store i32 %inner, ptr %p, align 4
  %y = add i32 %inner, %c        ; CHECK: %y = add i32 %inner, %c
  ret i32 %y
}
