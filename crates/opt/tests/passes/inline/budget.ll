; RUN: always-inline -inline-large-callee=2 -inline-module-budget=4
define internal i32 @large(i32 %x) alwaysinline {
entry:
  %square = mul i32 %x, %x
  %result = add i32 %square, 1
  ret i32 %result
}

define i32 @first(i32 %x) {
entry:
  ; CHECK-NOT: call
  %result = call i32 @large(i32 %x)
  ret i32 %result
}

; The first copy has left too little of the module's budget for a second.
define i32 @second(i32 %x) {
entry:
  ; CHECK: call i32 @large
  %result = call i32 @large(i32 %x)
  ret i32 %result
}
