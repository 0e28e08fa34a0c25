; RUN: inline -inline-threshold=2
; With a constant argument the long side folds away, and the rest is cheap.
define internal i32 @maybe_long(i1 %long, i32 %x) {
entry:
  br i1 %long, label %work, label %done
work:
  %a = mul i32 %x, %x
  %b = mul i32 %a, %a
  %c = mul i32 %b, %b
  %d = mul i32 %c, %c
  ret i32 %d
done:
  ret i32 %x
}

define i32 @constant(i32 %x) {
  %r = call i32 @maybe_long(i1 false, i32 %x) ; CHECK-NOT: call
  ret i32 %r
}

define i32 @variable(i1 %long, i32 %x) {
  %r = call i32 @maybe_long(i1 %long, i32 %x) ; CHECK: call i32 @maybe_long
  ret i32 %r
}
