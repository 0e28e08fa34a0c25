; RUN: ipsccp -ipsccp-max-iterations=1 -stats
; After one round only the call with 1 has been seen. Using that would be wrong.
; CHECK: ipsccp: times given up
define internal i32 @twice(i32 %x) noinline {
  %sum = add i32 %x, %x ; CHECK: add i32 %x, %x
  ret i32 %sum
}

define ptx_kernel void @kernel(ptr %p) {
  %two = call i32 @twice(i32 1)
  %four = call i32 @twice(i32 %two)
  store i32 %four, ptr %p ; CHECK: store i32 %four
  ret void
}
