; RUN: instcombine
declare void @ints(i32, i32)
declare void @longs(i64, i64)
declare void @int(i32)

define void @exact_by_power_of_two(i32 %x) {
  %exact = sdiv exact i32 %x, 8 ; CHECK: %exact = ashr exact i32 %x, 3
  %least = sdiv exact i32 %x, -2147483648 ; CHECK: %least = sdiv exact i32 %x, -2147483648
  %unsigned = udiv i32 %x, -2147483648 ; CHECK: %unsigned = lshr i32 %x, 31
  %six = udiv i32 %x, 6 ; CHECK: %six = udiv i32 %x, 6
  call void @ints(i32 %exact, i32 %least)
  call void @ints(i32 %unsigned, i32 %six)
  ret void
}

define void @remainder_by_a_variable_power(i32 %x, i32 %n) {
  %power = shl i32 1, %n
  ; CHECK: add i32 %power, -1
  %unsigned = urem i32 %x, %power ; CHECK-NEXT: %unsigned = and i32 %x,
  %signed = srem i32 %x, %power ; CHECK: %signed = srem i32 %x, %power
  call void @ints(i32 %unsigned, i32 %signed)
  ret void
}

define void @without_signs(i32 %x, i32 %y) {
  %a = lshr i32 %x, 1
  %b = lshr i32 %y, 1
  %quotient = sdiv i32 %a, %b ; CHECK: %quotient = udiv i32 %a, %b
  %rest = srem i32 %a, %b ; CHECK: %rest = urem i32 %a, %b
  %signed_divisor = sdiv i32 %a, %y ; CHECK: %signed_divisor = sdiv i32 %a, %y
  %signed_dividend = srem i32 %x, %b ; CHECK: %signed_dividend = srem i32 %x, %b
  call void @ints(i32 %quotient, i32 %rest)
  call void @ints(i32 %signed_divisor, i32 %signed_dividend)
  ret void
}

define void @of_a_multiple(i32 %x) {
  %multiple = mul nuw i32 %x, 15
  %negative = mul nsw i32 %x, -15
  %third = udiv i32 %multiple, 3 ; CHECK: %third = mul nuw i32 %x, 5
  %seventh = udiv i32 %multiple, 7 ; CHECK: %seventh = udiv i32 %multiple, 7
  %by_huge = udiv i32 %multiple, -3 ; CHECK: %by_huge = udiv i32 %multiple, -3
  %of_negative = sdiv i32 %negative, 3 ; CHECK: %of_negative = sdiv i32 %negative, 3
  %nothing = urem i32 %multiple, 5
  %signed = srem i32 %multiple, 5 ; CHECK: %signed = srem i32 %multiple, 5
  call void @ints(i32 %nothing, i32 %signed) ; CHECK: @ints(i32 0, i32 %signed)
  call void @ints(i32 %third, i32 %seventh)
  call void @ints(i32 %by_huge, i32 %of_negative)
  ret void
}

define void @of_extensions(i32 %x, i16 %short, i64 %y) {
  %wide = zext i32 %x to i64
  %from_short = zext i16 %short to i64
  ; CHECK: urem i32 %x, 7
  %fits = urem i64 %wide, 7 ; CHECK-NEXT: %fits = zext i32
  %too_large = udiv i64 %wide, 4294967297 ; CHECK: %too_large = udiv i64 %wide, 4294967297
  %unknown = udiv i64 %wide, %y ; CHECK: %unknown = udiv i64 %wide, %y
  %too_narrow = udiv i64 %from_short, 7 ; CHECK: %too_narrow = udiv i64 %from_short, 7
  call void @longs(i64 %fits, i64 %too_large)
  call void @longs(i64 %unknown, i64 %too_narrow)
  ret void
}

define void @index_split_by_bits(i32 %i, i32 %j) {
  %row = lshr i32 %i, 5
  %other_row = lshr i32 %j, 5
  %start = shl i32 %row, 5
  %other_start = shl i32 %other_row, 5
  %column = and i32 %i, 31
  %half_column = and i32 %i, 15
  %flat = add i32 %start, %column
  %short = add i32 %start, %half_column
  %elsewhere = add i32 %other_start, %column
  call void @ints(i32 %flat, i32 %short) ; CHECK: @ints(i32 %i, i32 %short)
  call void @int(i32 %elsewhere) ; CHECK: @int(i32 %elsewhere)
  ret void
}

define void @index_split_by_a_constant(i32 %i) {
  %row = udiv i32 %i, 24
  %start = mul i32 %row, 24
  %padded_start = mul i32 %row, 25
  %column = urem i32 %i, 24
  %signed_column = srem i32 %i, 24
  %flat = add i32 %column, %start
  %padded = add i32 %column, %padded_start
  %mixed = add i32 %signed_column, %start
  call void @ints(i32 %flat, i32 %padded) ; CHECK: @ints(i32 %i, i32 %padded)
  call void @int(i32 %mixed) ; CHECK: @int(i32 %mixed)
  ret void
}
