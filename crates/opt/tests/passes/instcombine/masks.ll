; RUN: instcombine
declare void @ints(i32, i32)
declare void @int(i32)
declare void @longs(i64, i64)
declare void @long(i64)

define void @constants_gather(i32 %x) {
  %and = and i32 %x, 60
  %or = or i32 %x, 12
  %xor = xor i32 %x, 12
  %a = and i32 %and, 15 ; CHECK: %a = and i32 %x, 12
  %b = or i32 %or, 5 ; CHECK: %b = or i32 %x, 13
  %c = xor i32 %xor, 5 ; CHECK: %c = xor i32 %x, 9
  %mixed = xor i32 %or, 5 ; CHECK: %mixed = xor i32 %or, 5
  call void @ints(i32 %a, i32 %b)
  call void @ints(i32 %c, i32 %mixed)
  ret void
}

define void @or_is_found_disjoint(i32 %x) {
  %even = shl i32 %x, 1
  %apart = or i32 %even, 1 ; CHECK: %apart = or disjoint i32 %even, 1
  %overlaps = or i32 %even, 3 ; CHECK: %overlaps = or i32 %even, 3
  call void @ints(i32 %apart, i32 %overlaps)
  ret void
}

define void @masked_bits_are_known(i32 %x) {
  %set = or i32 %x, 6
  %known = and i32 %set, 2
  %partly = and i32 %set, 3
  call void @ints(i32 %known, i32 %partly) ; CHECK: @ints(i32 2, i32 %partly)
  ret void
}

define void @one_side_supplies_the_bits(i32 %x, i32 %y) {
  %high = shl i32 %y, 8
  %or = or i32 %x, %high
  %xor = xor i32 %high, %x
  %a = and i32 %or, 255 ; CHECK: %a = and i32 %x, 255
  %b = and i32 %xor, 255 ; CHECK: %b = and i32 %x, 255
  %kept = and i32 %or, 511 ; CHECK: %kept = and i32 %or, 511
  call void @ints(i32 %a, i32 %b)
  call void @int(i32 %kept)
  ret void
}

define void @sums_carry_upwards(i32 %x, i32 %y) {
  %high = shl i32 %y, 8
  %low = and i32 %y, 15
  %sum = add i32 %high, %x
  %difference = sub i32 %x, %high
  %reversed = sub i32 %high, %x
  %carries = add i32 %x, %low
  %a = and i32 %sum, 240 ; CHECK: %a = and i32 %x, 240
  %b = and i32 %difference, 240 ; CHECK: %b = and i32 %x, 240
  %c = and i32 %reversed, 240 ; CHECK: %c = and i32 %reversed, 240
  %d = and i32 %carries, 240 ; CHECK: %d = and i32 %carries, 240
  call void @ints(i32 %a, i32 %b)
  call void @ints(i32 %c, i32 %d)
  ret void
}

define void @under_extensions(i32 %x, i32 %y, i32 %z, i64 %long) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %needed = zext i32 %z to i64
  ; CHECK: xor i32 %x, %y
  %narrowed = xor i64 %a, %b ; CHECK-NEXT: %narrowed = zext i32
  %with_constant = xor i64 %needed, 5 ; CHECK: %with_constant = xor i64 %needed, 5
  %with_long = xor i64 %needed, %long ; CHECK: %with_long = xor i64 %needed, %long
  call void @longs(i64 %narrowed, i64 %with_constant)
  call void @longs(i64 %with_long, i64 %needed)
  ret void
}

; Conditions have registers of their own, but a byte takes up a whole word.
define void @under_small_extensions(i1 %c, i1 %d, i8 %x, i8 %y) {
  %wide_c = zext i1 %c to i32
  %wide_d = zext i1 %d to i32
  ; CHECK: and i1 %c, %d
  %both = and i32 %wide_c, %wide_d ; CHECK-NEXT: %both = zext i1
  %wide_x = zext i8 %x to i32
  %wide_y = zext i8 %y to i32
  %kept = and i32 %wide_x, %wide_y ; CHECK: %kept = and i32 %wide_x, %wide_y
  call void @ints(i32 %both, i32 %kept)
  ret void
}

define void @fields_go_back(i32 %x, i32 %y) {
  %low = and i32 %x, 255
  %high = and i32 %x, 65280
  %foreign = and i32 %y, 65280
  %moved = shl i32 %low, 8
  %joined = or i32 %low, %high ; CHECK: %joined = and i32 %x, 65535
  %two_words = or i32 %low, %foreign ; CHECK: %two_words = or i32 %low, %foreign
  %displaced = or i32 %low, %moved ; CHECK: %displaced = or i32 %low, %moved
  call void @ints(i32 %joined, i32 %two_words)
  call void @int(i32 %displaced)
  ret void
}

define void @fields_go_back_beside_a_changed_one(i32 %x, i32 %changed) {
  %low = and i32 %x, 255
  %high = and i32 %x, 16711680
  %partial = or i32 %changed, %low
  ; CHECK: and i32 %x, 16711935
  %word = or i32 %partial, %high ; CHECK-NEXT: %word = or i32 %changed,
  %needed = or i32 %changed, %high
  %kept = or i32 %needed, %low ; CHECK: %kept = or i32 %needed, %low
  call void @ints(i32 %word, i32 %kept)
  call void @int(i32 %needed)
  ret void
}

define void @rotations(i32 %x, i32 %y, i64 %long) {
  %up = shl i32 %x, 8
  %down = lshr i32 %x, 24
  %too_far = lshr i32 %x, 25
  %foreign = lshr i32 %y, 24
  %rotated = or i32 %down, %up ; CHECK: @llvm.fshl.i32(i32 %x, i32 %x, i32 8)
  %gap = or i32 %up, %too_far ; CHECK: %gap = or i32 %up, %too_far
  %two_words = or i32 %up, %foreign ; CHECK: %two_words = or i32 %up, %foreign
  %long_up = shl i64 %long, 8
  %long_down = lshr i64 %long, 24
  %too_wide = or i64 %long_up, %long_down ; CHECK: %too_wide = or i64 %long_up, %long_down
  call void @ints(i32 %rotated, i32 %gap)
  call void @int(i32 %two_words)
  call void @long(i64 %too_wide)
  ret void
}
