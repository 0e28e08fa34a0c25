; RUN: instcombine
declare void @bools(i1, i1)
declare void @longs(i64, i64)
declare void @long(i64)
declare void @ints(i32, i32)

; A rule that rebuilds an operand applies only if nothing else needs that operand.
define void @first_negation_is_needed(i1 %a, i1 %b) {
  %not_a = xor i1 %a, true
  %not_b = xor i1 %b, true
  %kept = or i1 %not_a, %not_b ; CHECK: %kept = or i1 %not_a, %not_b
  call void @bools(i1 %kept, i1 %not_a)
  ret void
}

define void @both_extensions_are_needed(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %kept = or i64 %a, %b ; CHECK: %kept = or i64 %a, %b
  call void @longs(i64 %a, i64 %b)
  call void @long(i64 %kept)
  ret void
}

define void @first_arm_is_needed(i1 %c, i32 %x, i32 %y, i32 %z) {
  %needed = add i32 %x, %y
  %other = add i32 %x, %z
  %kept = select i1 %c, i32 %needed, i32 %other ; CHECK: %kept = select i1 %c, i32 %needed, i32 %other
  call void @ints(i32 %kept, i32 %needed)
  ret void
}

define void @compared_value_is_needed(i32 %x, i32 %y, i8 %byte) {
  %sum = add nsw i32 %x, %y
  %a = icmp slt i32 %sum, %x ; CHECK: %a = icmp slt i32 %sum, %x
  %wide = sext i8 %byte to i32
  %b = icmp eq i32 %wide, 3 ; CHECK: %b = icmp eq i32 %wide, 3
  call void @bools(i1 %a, i1 %b)
  call void @ints(i32 %sum, i32 %wide)
  ret void
}
