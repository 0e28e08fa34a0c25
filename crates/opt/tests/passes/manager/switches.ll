; RUN: -O3 -disable-inline -print-after=reassociate
; RUN: -O0 -enable-reassociate -print-after-all
; RUN: default<O1>,reassociate -inline-max-iterations=0 -print-after=reassociate
; CHECK: *** IR after reassociate on @caller ***
define i32 @callee(i32 %x) {
  ret i32 %x
}

define i32 @caller(i32 %x) {
  %r = call i32 @callee(i32 %x) ; CHECK: call i32 @callee
  ret i32 %r
}
