; RUN: always-inline
; RUN: -O0
define internal i32 @forced(i32 %x) alwaysinline {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal i32 @plain(i32 %x) {
  ret i32 %x
}

define i32 @caller(i32 %x) {
  %a = call i32 @forced(i32 %x) ; CHECK: add i32 %x, 1
  %b = call i32 @plain(i32 %a)  ; CHECK: call i32 @plain
  ret i32 %b
}
