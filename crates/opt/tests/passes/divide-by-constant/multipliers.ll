; RUN: divide-by-constant
define i32 @by_ten(i32 %x) {
  %q = udiv i32 %x, 10      ; CHECK: @llvm.nvvm.mulhi.ui(i32 %x, i32 -858993459)
  ret i32 %q                ; CHECK-NEXT: lshr i32 {{.*}}, 3
}

; A short dividend needs neither the shift nor the correction that 7 otherwise does.
define i32 @short_dividend(i32 %x) {
  %short = and i32 %x, 1023
  %q = sdiv i32 %short, 7   ; CHECK: @llvm.nvvm.mulhi.ui(i32 %short, i32 613566757)
  ret i32 %q                ; CHECK-NEXT: ret
}

define i32 @by_a_variable(i32 %x, i32 %y) {
  %r = srem i32 %x, %y      ; CHECK: srem i32 %x, %y
  ret i32 %r
}
