; RUN: divide-by-constant

; 2^35 / 7, rounded up, needs 33 bits, so the dividend is averaged in.
define i32 @by_seven(i32 %x) {
  ; CHECK: @llvm.nvvm.mulhi.ui(i32 %x, i32 613566757)
  ; CHECK-NEXT: sub i32 %x,
  ; CHECK-NEXT: {{lshr i32 .*, 1$}}
  ; CHECK-NEXT: add i32
  %q = udiv i32 %x, 7 ; CHECK-NEXT: {{lshr i32 .*, 2$}}
  ret i32 %q
}

define i32 @even_divisor_shortens_the_dividend(i32 %x) {
  ; CHECK: lshr i32 %x, 1
  %q = udiv i32 %x, 14 ; CHECK-NEXT: mulhi.ui
  ret i32 %q ; CHECK-NOT: sub
}

define i32 @more_than_half_the_range(i32 %x) {
  %q = udiv i32 %x, -5 ; CHECK: icmp uge i32 %x, -5
  ret i32 %q
}

define i32 @signed_by_three(i32 %x) {
  ; CHECK: @llvm.nvvm.mulhi.i(i32 %x, i32 1431655766)
  ; CHECK-NEXT: {{lshr i32 .*, 31$}}
  %q = sdiv i32 %x, 3 ; CHECK-NEXT: add i32
  ret i32 %q ; CHECK-NEXT: ret
}

define i32 @signed_by_seven(i32 %x) {
  ; CHECK: @llvm.nvvm.mulhi.i(i32 %x, i32 -1840700269)
  ; CHECK-NEXT: {{add i32 .*, %x$}}
  %q = sdiv i32 %x, 7 ; CHECK-NEXT: {{ashr i32 .*, 2$}}
  ret i32 %q
}

define i32 @signed_by_minus_eight(i32 %x) {
  ; CHECK: ashr i32 %x, 31
  ; CHECK-NEXT: {{lshr i32 .*, 29$}}
  ; CHECK-NEXT: add i32 %x,
  ; CHECK-NEXT: {{ashr i32 .*, 3$}}
  %q = sdiv i32 %x, -8 ; CHECK-NEXT: sub i32 0,
  ret i32 %q
}

define i8 @remainder_of_a_byte(i8 %x) {
  ; CHECK: zext i8 %x to i32
  ; CHECK-NEXT: mulhi.ui
  ; CHECK: {{mul i8 .*, -10$}}
  %r = urem i8 %x, 10 ; CHECK-NEXT: {{add i8 .*, %x$}}
  ret i8 %r
}

define i128 @too_wide(i128 %x) {
  %q = udiv i128 %x, 10 ; CHECK: %q = udiv i128 %x, 10
  ret i128 %q
}
