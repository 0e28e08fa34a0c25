; RUN: inline,gvn
declare void @ints(i32, i32)

; Each call keeps its own promise, also inside a function that makes another.
define internal i32 @inner(ptr noalias %in, ptr %out) {
  %first = load i32, ptr %in
  store i32 0, ptr %out
  %second = load i32, ptr %in
  ret i32 %second
}

define internal i32 @outer(ptr noalias %base, ptr %other) {
  %r = call i32 @inner(ptr %base, ptr %other)
  ret i32 %r
}

define void @rule_4_promise_ends_with_the_call(ptr %a, ptr %b) {
  %inside = call i32 @outer(ptr %a, ptr %b)
  store i32 1, ptr %b
  %after = load i32, ptr %a
  call void @ints(i32 %inside, i32 %after) ; CHECK: @ints(i32 %first, i32 %after)
  ret void
}
