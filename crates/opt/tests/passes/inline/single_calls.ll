; RUN: inline-single-calls
; CHECK-NOT: @inner
; CHECK-NOT: @outer
define internal i32 @inner(i32 %x) {
  %a = add i32 %x, 1
  ret i32 %a
}

define internal i32 @outer(i32 %x) {
  %a = call i32 @inner(i32 %x)
  %b = call i32 @shared(i32 %a)
  ret i32 %b
}

define internal i32 @shared(i32 %x) {
  ret i32 %x
}

define i32 @caller(i32 %x) {
  ; CHECK: add i32 %x, 1
  %a = call i32 @outer(i32 %x)  ; CHECK-NEXT: call i32 @shared
  %b = call i32 @shared(i32 %a) ; CHECK-NEXT: call i32 @shared
  ret i32 %b
}
