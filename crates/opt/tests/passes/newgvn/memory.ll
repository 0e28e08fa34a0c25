; RUN: newgvn -newgvn-verify
declare void @ints(i32, i32)

define void @stores_of_what_is_there(ptr %p, ptr %q) {
  %held = load i32, ptr %p ; CHECK: %held = load i32, ptr %p
  store i32 %held, ptr %p ; CHECK-NOT: ptr %p
  store i32 %held, ptr %q ; CHECK: store i32 %held, ptr %q
  store i32 %held, ptr %p ; CHECK: store i32 %held, ptr %p
  ret void
}

define void @rule_5_volatile_store_of_what_is_there(ptr %p) {
  %held = load i32, ptr %p
  store volatile i32 %held, ptr %p ; CHECK: store volatile i32 %held, ptr %p
  %after = load i32, ptr %p
  call void @ints(i32 %held, i32 %after) ; CHECK: @ints(i32 %held, i32 %after)
  ret void
}

define float @stored_as_another_type(ptr %p) {
  store i32 1, ptr %p
  %v = load float, ptr %p
  ret float %v ; CHECK: ret float %v
}
