; RUN: instcombine
declare void @bools(i1, i1)
declare void @bool(i1)
declare void @byte(i8)
declare void @ints(i32, i32)
declare void @int(i32)

define void @of_conditions(i1 %a, i1 %b, i8 %x, i8 %y) {
  %sum = add i1 %a, %b ; CHECK: %sum = xor i1 %a, %b
  %difference = sub i1 %a, %b ; CHECK: %difference = xor i1 %a, %b
  %product = mul i1 %a, %b ; CHECK: %product = and i1 %a, %b
  %wider = add i8 %x, %y ; CHECK: %wider = add i8 %x, %y
  call void @bools(i1 %sum, i1 %difference)
  call void @bool(i1 %product)
  call void @byte(i8 %wider)
  ret void
}

define void @disjoint_or_is_a_sum(i32 %x) {
  %disjoint = or disjoint i32 %x, 1
  %overlapping = or i32 %x, 1
  %merged = add nsw i32 %disjoint, 4 ; CHECK: %merged = add nsw i32 %x, 5
  %kept = add nsw i32 %overlapping, 4 ; CHECK: %kept = add nsw i32 %overlapping, 4
  call void @ints(i32 %merged, i32 %kept)
  ret void
}

define void @constant_joins_a_difference(i32 %x, i32 %y) {
  %from_five = sub nsw i32 5, %x
  %from_y = sub nsw i32 %y, %x
  %not = xor i32 %x, -1
  %nearly_not = xor i32 %x, -2
  %merged = add nsw i32 %from_five, 2 ; CHECK: %merged = sub nsw i32 7, %x
  %overflows = add nsw i32 %from_five, 2147483647 ; CHECK: %overflows = sub i32 -2147483644, %x
  %kept = add i32 %from_y, 2 ; CHECK: %kept = add i32 %from_y, 2
  %opposite = add i32 %not, 1 ; CHECK: %opposite = sub i32 0, %x
  %not_opposite = add i32 %nearly_not, 1 ; CHECK: %not_opposite = add i32 %nearly_not, 1
  call void @ints(i32 %merged, i32 %overflows)
  call void @ints(i32 %kept, i32 %opposite)
  call void @int(i32 %not_opposite)
  ret void
}

define void @chain_of_differences(i32 %x, i32 %y, i32 %z) {
  %xy = sub nsw i32 %x, %y
  %yz = sub nsw i32 %y, %z
  %zy = sub nsw i32 %z, %y
  %merged = add nsw i32 %yz, %xy ; CHECK: %merged = sub nsw i32 %x, %z
  %kept = add i32 %xy, %zy ; CHECK: %kept = add i32 %xy, %zy
  call void @ints(i32 %merged, i32 %kept)
  ret void
}

; The least integer has no opposite.
define void @constant_is_subtracted(i32 %x) {
  %small = sub nuw nsw i32 %x, 3 ; CHECK: %small = add nsw i32 %x, -3
  %least = sub nsw i32 %x, -2147483648 ; CHECK: %least = add i32 %x, -2147483648
  call void @ints(i32 %small, i32 %least)
  ret void
}

define void @opposite_of_a_difference(i32 %x, i32 %y) {
  %difference = sub nsw i32 %x, %y
  %turned = sub nsw i32 0, %difference ; CHECK: %turned = sub nsw i32 %y, %x
  %kept = sub i32 1, %difference ; CHECK: %kept = sub i32 1, %difference
  call void @ints(i32 %turned, i32 %kept)
  ret void
}

define void @sum_is_taken_from_a_constant(i32 %x, i32 %y) {
  %sum = add nsw i32 %x, 3
  %least = add nsw i32 %x, -2147483648
  %merged = sub nsw i32 10, %sum ; CHECK: %merged = sub nsw i32 7, %x
  %variable = sub i32 %y, %sum ; CHECK: %variable = sub i32 %y, %sum
  %no_opposite = sub nsw i32 10, %least ; CHECK: %no_opposite = sub nsw i32 10, %least
  call void @ints(i32 %merged, i32 %variable)
  call void @int(i32 %no_opposite)
  ret void
}

define void @term_is_taken_back(i32 %x, i32 %y) {
  %sum = add i32 %y, %x
  %difference = sub i32 %x, %y
  %a = sub i32 %x, %sum ; CHECK: %a = sub i32 0, %y
  %b = sub i32 %difference, %x ; CHECK: %b = sub i32 0, %y
  %twice = sub i32 %difference, %y ; CHECK: %twice = sub i32 %difference, %y
  call void @ints(i32 %a, i32 %b)
  call void @int(i32 %twice)
  ret void
}

define void @no_common_term(i32 %w, i32 %x, i32 %y, i32 %z) {
  %a = add i32 %w, %x
  %b = add i32 %y, %z
  %kept = sub i32 %a, %b ; CHECK: %kept = sub i32 %a, %b
  call void @int(i32 %kept)
  ret void
}

define void @multiples(i32 %x, i32 %y) {
  %nine = mul nsw i32 %x, 9
  %four = shl nsw i32 %x, 2
  %five = sub nsw i32 %nine, %four ; CHECK: %five = mul nsw i32 %x, 5
  %three = mul nsw i32 %x, 3
  %least = mul nsw i32 %x, -2147483648
  %wraps = sub nsw i32 %three, %least ; CHECK: %wraps = mul i32 %x, -2147483645
  %other = mul i32 %y, 7
  %unrelated = add i32 %other, %x ; CHECK: %unrelated = add i32 %other, %x
  %needed = mul i32 %x, 11
  %kept = add i32 %needed, %x ; CHECK: %kept = add i32 %needed, %x
  call void @ints(i32 %five, i32 %wraps)
  call void @ints(i32 %unrelated, i32 %kept)
  call void @int(i32 %needed)
  ret void
}
