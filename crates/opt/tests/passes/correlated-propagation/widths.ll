; RUN: cvp
declare void @longs(i64, i64)
declare void @long(i64)

define void @signed_division_narrows(i16 %x, i32 %y, i64 %long) {
  %wide_x = sext i16 %x to i64
  %wide_y = sext i32 %y to i64
  ; CHECK: sdiv i32
  %narrowed = sdiv i64 %wide_x, %wide_y ; CHECK-NEXT: sext i32
  %long_divisor = sdiv i64 %wide_x, %long ; CHECK: %long_divisor = sdiv i64 %wide_x, %long
  %long_dividend = urem i64 %long, 7 ; CHECK: %long_dividend = urem i64 %long, 7
  call void @longs(i64 %narrowed, i64 %long_divisor)
  call void @long(i64 %long_dividend)
  ret void
}

define void @shift_is_cheaper_still(i32 %x) {
  %wide = zext i32 %x to i64 ; CHECK: %wide = zext i32 %x to i64
  %half = udiv i64 %wide, 2 ; CHECK: %half = udiv i64 %wide, 2
  call void @long(i64 %half)
  ret void
}

define void @signs(i8 %byte, i32 %any) {
  %small = zext i8 %byte to i32
  %promised = zext i32 %small to i64 ; CHECK: %promised = zext nneg i32
  %kept = ashr i32 %any, 1 ; CHECK: %kept = ashr i32 %any, 1
  %divisor_may_be_negative = sdiv i32 %small, %any ; CHECK: %divisor_may_be_negative = sdiv i32 %small, %any
  %bound_may_be_negative = icmp slt i32 %small, %any ; CHECK: %bound_may_be_negative = icmp slt i32 %small, %any
  %remainder = urem i32 %small, 255 ; CHECK: %remainder = urem i32 %small, 255
  ret void
}
