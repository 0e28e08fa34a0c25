; RUN: ipsccp
define internal i32 @scale(i32 %factor, i32 %x) noinline {
  %double = shl i32 %factor, 1
  store i32 %x, ptr null       ; CHECK: store i32 %x
  ret i32 %double              ; CHECK: ret i32 8
}

define i32 @visible_outside(i32 %factor) {
  ret i32 %factor              ; CHECK: ret i32 %factor
}

define internal i32 @address_taken(i32 %factor) {
  ret i32 %factor              ; CHECK: ret i32 %factor
}

define ptx_kernel void @kernel(ptr %out) {
  %a = call i32 @scale(i32 4, i32 1) ; CHECK: call i32 @scale
  %b = call i32 @scale(i32 4, i32 2)
  store i32 %b, ptr %out       ; CHECK: store i32 8
  %c = call i32 @visible_outside(i32 4)
  %d = call i32 @address_taken(i32 4)
  store ptr @address_taken, ptr %out
  ret void
}
