; RUN: codegenprepare
define i64 @short_cut(i64 %a, i64 %b) {
  %q = sdiv i64 %a, %b    ; CHECK: sdiv i64 %a, %b
  ret i64 %q              ; CHECK: udiv i32
}

define i64 @never_fits(i64 %a, i64 %b) {
  %large = or i64 %a, 4294967296
  %r = urem i64 %large, %b    ; CHECK-NOT: i32
  ret i64 %r
}
