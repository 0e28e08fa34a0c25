; RUN: divide-by-constant

define i32 @unsigned(i32 %x) {
  %q = udiv i32 %x, 8 ; CHECK: lshr i32 %x, 3
  ret i32 %q ; CHECK-NEXT: ret
}

define i32 @signed_half(i32 %x) {
  ; CHECK: lshr i32 %x, 31
  ; CHECK-NEXT: add i32 %x,
  %q = sdiv i32 %x, 2 ; CHECK-NEXT: {{ashr i32 .*, 1$}}
  ret i32 %q
}

define i32 @by_minus_one(i32 %x) {
  %q = sdiv i32 %x, -1 ; CHECK: sub i32 0, %x
  ret i32 %q
}

define i32 @by_zero(i32 %x) {
  %q = udiv i32 %x, 0 ; CHECK: %q = udiv i32 %x, 0
  ret i32 %q
}
