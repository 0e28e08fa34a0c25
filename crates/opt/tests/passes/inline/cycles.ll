; RUN: inline
; RUN: always-inline
; A function on a cycle of calls stays a call, forced or not. One that only leads to a cycle is inlined.
define internal i32 @ping(i32 %x) alwaysinline {
  %a = call i32 @pong(i32 %x)
  %b = call i32 @pong(i32 %a)
  ret i32 %b
}

define internal i32 @pong(i32 %x) alwaysinline {
  %a = call i32 @ping(i32 %x)
  ret i32 %a
}

define internal i32 @serve(i32 %x) alwaysinline {
  %doubled = shl i32 %x, 1
  %a = call i32 @ping(i32 %doubled)
  ret i32 %a
}

; CHECK: define i32 @caller
define i32 @caller(i32 %x) {
  ; CHECK: shl i32 %x, 1
  ; CHECK: call i32 @ping(
  ; CHECK-NOT: call
  %a = call i32 @serve(i32 %x)
  ret i32 %a ; CHECK: ret i32
}
