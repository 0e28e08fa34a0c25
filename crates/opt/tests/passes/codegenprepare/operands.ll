; RUN: codegenprepare

define i64 @only_the_divisor_is_tested(i32 %x, i64 %y) {
  %small = zext i32 %x to i64 ; CHECK: lshr i64 %y, 32
  %r = srem i64 %small, %y ; CHECK: urem i32
  ret i64 %r
}

define i64 @only_the_dividend_is_tested(i64 %x, i32 %y) {
  %small = zext i32 %y to i64 ; CHECK: lshr i64 %x, 32
  %q = udiv i64 %x, %small ; CHECK: udiv i32
  ret i64 %q
}

define i64 @constant_divisor(i64 %x) {
  %q = udiv i64 %x, 10 ; CHECK-NOT: i32
  ret i64 %q
}
