; RUN: instcombine
declare void @bools(i1, i1)
declare void @bool(i1)
declare void @int(i32)

define void @orderings_become_strict(i32 %x, i32 %y) {
  %a = icmp ule i32 %x, 7 ; CHECK: %a = icmp ult i32 %x, 8
  %b = icmp uge i32 %x, 7 ; CHECK: %b = icmp ugt i32 %x, 6
  %c = icmp sge i32 %x, 7 ; CHECK: %c = icmp sgt i32 %x, 6
  %variable = icmp ule i32 %x, %y ; CHECK: %variable = icmp ule i32 %x, %y
  call void @bools(i1 %a, i1 %b)
  call void @bools(i1 %c, i1 %variable)
  ret void
}

define void @next_to_zero(i32 %x) {
  %zero = icmp ult i32 %x, 1 ; CHECK: %zero = icmp eq i32 %x, 0
  %not_positive = icmp slt i32 %x, 1 ; CHECK: %not_positive = icmp slt i32 %x, 1
  %not_zero = icmp ugt i32 %x, 0 ; CHECK: %not_zero = icmp ne i32 %x, 0
  %above_one = icmp ugt i32 %x, 1 ; CHECK: %above_one = icmp ugt i32 %x, 1
  call void @bools(i1 %zero, i1 %not_positive)
  call void @bools(i1 %not_zero, i1 %above_one)
  ret void
}

define void @condition_is_false(i1 %c, i1 %d) {
  %not = icmp eq i1 %c, false ; CHECK: xor i1 %c, true
  %kept = icmp eq i1 %c, %d ; CHECK: %kept = icmp eq i1 %c, %d
  call void @bools(i1 %not, i1 %kept)
  ret void
}

define void @decided_by_bits(i32 %x) {
  %even = shl i32 %x, 1
  %small = and i32 %x, 15
  %negative = or i32 %x, -16
  %is_seven = icmp eq i32 %even, 7
  %is_six = icmp eq i32 %even, 6
  %below16 = icmp slt i32 %small, 16
  %below15 = icmp slt i32 %small, 15
  %above = icmp sgt i32 %negative, -17
  %no_known_sign = icmp slt i32 %even, 6
  call void @bools(i1 %is_seven, i1 %is_six) ; CHECK: @bools(i1 false, i1 %is_six)
  call void @bools(i1 %below16, i1 %below15) ; CHECK: @bools(i1 true, i1 %below15)
  call void @bools(i1 %above, i1 %no_known_sign) ; CHECK: @bools(i1 true, i1 %no_known_sign)
  ret void
}

define void @flipped_bits(i32 %x) {
  %a = xor i32 %x, 5
  %equal = icmp eq i32 %a, 6 ; CHECK: %equal = icmp eq i32 %x, 3
  %b = xor i32 %x, 5
  %below = icmp ult i32 %b, 6 ; CHECK: %below = icmp ult i32 %b, 6
  call void @bools(i1 %equal, i1 %below)
  ret void
}

define void @offsets(i32 %x) {
  %a = add i32 %x, 5
  %equal = icmp eq i32 %a, 2 ; CHECK: %equal = icmp eq i32 %x, -3
  %b = add nuw i32 %x, 5
  %unsigned = icmp ult i32 %b, 9 ; CHECK: %unsigned = icmp ult i32 %x, 4
  %c = add nuw i32 %x, 5
  %bound_wraps = icmp ult i32 %c, 3 ; CHECK: %bound_wraps = icmp ult i32 %c, 3
  %d = add nsw i32 %x, -5
  %bound_overflows = icmp slt i32 %d, 2147483645 ; CHECK: %bound_overflows = icmp slt i32 %d, 2147483645
  %needed = add i32 %x, 5
  %kept = icmp eq i32 %needed, 2 ; CHECK: %kept = icmp eq i32 %needed, 2
  call void @bools(i1 %equal, i1 %unsigned)
  call void @bools(i1 %bound_wraps, i1 %bound_overflows)
  call void @bool(i1 %kept)
  call void @int(i32 %needed)
  ret void
}

define void @sign_of_a_product(i32 %x) {
  %a = mul nsw i32 %x, 3
  %same_sign = icmp slt i32 %a, 0 ; CHECK: %same_sign = icmp slt i32 %x, 0
  %b = mul nsw i32 %x, -3
  %opposite_sign = icmp slt i32 %b, 0 ; CHECK: %opposite_sign = icmp slt i32 %b, 0
  %c = mul i32 %x, 3
  %wraps = icmp slt i32 %c, 0 ; CHECK: %wraps = icmp slt i32 %c, 0
  call void @bools(i1 %same_sign, i1 %opposite_sign)
  call void @bool(i1 %wraps)
  ret void
}

define void @sign_of_a_difference(i32 %x, i32 %y) {
  %a = sub nsw i32 %x, %y
  %less = icmp slt i32 %a, 0 ; CHECK: %less = icmp slt i32 %x, %y
  %b = xor i32 %x, %y
  %differ = icmp ne i32 %b, 0 ; CHECK: %differ = icmp ne i32 %x, %y
  %c = xor i32 %x, %y
  %signs_differ = icmp slt i32 %c, 0 ; CHECK: %signs_differ = icmp slt i32 %c, 0
  call void @bools(i1 %less, i1 %differ)
  call void @bool(i1 %signs_differ)
  ret void
}

define void @remainders_that_stay(i32 %x) {
  %a = srem i32 %x, 6
  %by_six = icmp eq i32 %a, 0 ; CHECK: %by_six = icmp eq i32 %a, 0
  %b = srem i32 %x, 4
  %negative = icmp slt i32 %b, 0 ; CHECK: %negative = icmp slt i32 %b, 0
  call void @bools(i1 %by_six, i1 %negative)
  ret void
}

define void @sum_against_its_term(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %shrinks = icmp sgt i32 %x, %a ; CHECK: %shrinks = icmp slt i32 %y, 0
  %b = add i32 %x, %y
  %carries = icmp ult i32 %b, %x ; CHECK: %carries = icmp ult i32 %b, %x
  call void @bools(i1 %shrinks, i1 %carries)
  ret void
}

define void @common_term(i32 %x, i32 %y, i32 %z) {
  %a = add nsw i32 %x, %y
  %b = add nsw i32 %z, %x
  %cancelled = icmp slt i32 %a, %b ; CHECK: %cancelled = icmp slt i32 %y, %z
  %c = add nsw i32 %x, %y
  %d = add i32 %z, %x
  %wraps = icmp slt i32 %c, %d ; CHECK: %wraps = icmp slt i32 %c, %d
  call void @bools(i1 %cancelled, i1 %wraps)
  ret void
}

define void @extended_words(i32 %x) {
  %wide = zext i32 %x to i64
  %signed = sext i32 %x to i64
  %unsigned = icmp slt i64 %wide, 100 ; CHECK: %unsigned = icmp ult i32 %x, 100
  %negative = icmp slt i64 %signed, -100 ; CHECK: %negative = icmp slt i32 %x, -100
  %too_large = icmp slt i64 %signed, 2147483648 ; CHECK: %too_large = icmp slt i64 %signed, 2147483648
  call void @bools(i1 %unsigned, i1 %negative)
  call void @bool(i1 %too_large)
  ret void
}

define void @extended_bytes_and_conditions(i8 %x, i8 %y, i1 %c, i1 %d) {
  %alone = sext i8 %x to i32
  %byte = icmp eq i32 %alone, -3 ; CHECK: %byte = icmp eq i8 %x, -3
  %wide_x = sext i8 %x to i32
  %wide_y = sext i8 %y to i32
  %bytes = icmp eq i32 %wide_x, %wide_y ; CHECK: %bytes = icmp eq i32 %wide_x, %wide_y
  %wide_c = zext i1 %c to i32
  %wide_d = zext i1 %d to i32
  %alike = icmp eq i32 %wide_c, %wide_d ; CHECK: %alike = icmp eq i1 %c, %d
  %ordered = icmp ult i32 %wide_c, %wide_d ; CHECK: %ordered = icmp ult i32 %wide_c, %wide_d
  call void @bools(i1 %byte, i1 %bytes)
  call void @bools(i1 %alike, i1 %ordered)
  ret void
}
