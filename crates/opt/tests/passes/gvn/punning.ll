; RUN: gvn

define void @low_bytes_of_a_load(ptr %p) {
  %word = load i32, ptr %p
  %low = load i8, ptr %p ; CHECK: %low = trunc i32 %word to i8
  %wider = load i64, ptr %p ; CHECK: %wider = load i64, ptr %p
  ret void
}

; A pointer that is rebuilt from bits would hide its object.
define void @pointers(ptr noalias %p, ptr noalias %q, ptr %pointer, i64 %bits) {
  store ptr %pointer, ptr %p
  store i64 %bits, ptr %q
  %as_bits = load i64, ptr %p ; CHECK: %as_bits = load i64, ptr %p
  %as_pointer = load ptr, ptr %q ; CHECK: %as_pointer = load ptr, ptr %q
  ret void
}

define void @parts_of_a_vector(ptr %p, <4 x i32> %v) {
  store <4 x i32> %v, ptr %p
  %across = getelementptr i8, ptr %p, i64 2
  %two_halves = load i32, ptr %across, align 2 ; CHECK: %two_halves = load i32, ptr %across, align 2
  %two_lanes = load i64, ptr %p ; CHECK: %two_lanes = load i64, ptr %p
  ret void
}

define i32 @fill_with_a_variable(ptr %p, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 16, i1 false)
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret i32 %v
}

define i32 @rule_5_volatile_store_is_not_forwarded(ptr %p) {
  store volatile i32 1, ptr %p
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret i32 %v
}
