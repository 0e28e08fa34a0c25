; RUN: tailcallelim
define i32 @gcd(i32 %a, i32 %b) {
entry:
  ; CHECK: phi i32 [ %b, %entry ], [ %rest, %again ]
  %is_done = icmp eq i32 %b, 0
  br i1 %is_done, label %done, label %again
again:
  %rest = urem i32 %a, %b
  %r = call i32 @gcd(i32 %b, i32 %rest) ; CHECK-NOT: call
  br label %done
done:
  %result = phi i32 [ %a, %entry ], [ %r, %again ]
  ret i32 %result
}

define i32 @factorial(i32 %n) {
entry:
  ; CHECK: %r = phi i32 [ 1, %entry ], [ %product, %again ]
  %is_done = icmp eq i32 %n, 0
  br i1 %is_done, label %done, label %again
again:
  %less = add i32 %n, -1
  %r = call i32 @factorial(i32 %less)
  %product = mul nsw i32 %n, %r ; CHECK: %product = mul i32 %n.1, %r
  ret i32 %product
done:
  ret i32 1                    ; CHECK: mul i32 %r, 1
}

define i32 @not_associative(i32 %n) {
  %r = call i32 @not_associative(i32 %n) ; CHECK: call
  %difference = sub i32 %n, %r
  ret i32 %difference
}

define void @lends_a_variable(ptr %outer) {
  %own = alloca i32
  call void @lends_a_variable(ptr %own) ; CHECK: call
  ret void
}
