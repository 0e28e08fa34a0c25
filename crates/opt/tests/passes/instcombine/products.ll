; RUN: instcombine
declare void @ints(i32, i32)
declare void @int(i32)
declare void @huges(i128, i128)

; `x * -2147483648` does not overflow for 1, but `1 << 31` does.
define void @powers_of_two(i32 %x) {
  %eight = mul nsw i32 %x, 8 ; CHECK: %eight = shl nsw i32 %x, 3
  %least = mul nsw i32 %x, -2147483648 ; CHECK: %least = shl i32 %x, 31
  %six = mul nsw i32 %x, 6 ; CHECK: %six = mul nsw i32 %x, 6
  call void @ints(i32 %eight, i32 %least)
  call void @int(i32 %six)
  ret void
}

define void @factors_gather(i32 %x, i32 %y) {
  %three = mul nsw i32 %x, 3
  %opposite = sub nsw i32 0, %x
  %variable = mul i32 %x, %y
  %merged = mul nsw i32 %three, 5 ; CHECK: %merged = mul nsw i32 %x, 15
  %overflows = mul nsw i32 %three, 1000000000 ; CHECK: %overflows = mul i32 %x, -1294967296
  %shifted = shl nsw i32 %three, 2 ; CHECK: %shifted = mul nsw i32 %x, 12
  %into_the_sign = shl nsw i32 %three, 31 ; CHECK: %into_the_sign = shl i32 %x, 31
  %negated = mul nsw i32 %opposite, 5 ; CHECK: %negated = mul nsw i32 %x, -5
  %kept = mul i32 %variable, 5 ; CHECK: %kept = mul i32 %variable, 5
  call void @ints(i32 %merged, i32 %overflows)
  call void @ints(i32 %shifted, i32 %into_the_sign)
  call void @ints(i32 %negated, i32 %kept)
  ret void
}

define void @by_a_condition(i32 %x, i1 %c, i8 %byte) {
  %bit = zext i1 %c to i32
  %number = zext i8 %byte to i32
  %chosen = mul i32 %bit, %x ; CHECK: %chosen = select i1 %c, i32 %x, i32 0
  %kept = mul i32 %number, %x ; CHECK: %kept = mul i32 %number, %x
  call void @ints(i32 %chosen, i32 %kept)
  ret void
}

define void @shift_of_three_is_no_power(i32 %x, i32 %y) {
  %multiple = shl i32 3, %y
  %product = mul i32 %x, %multiple ; CHECK: %product = mul i32 %x, %multiple
  %rest = urem i32 %x, %multiple ; CHECK: %rest = urem i32 %x, %multiple
  call void @ints(i32 %product, i32 %rest)
  ret void
}

define void @widest(i128 %x) {
  %top = mul i128 %x, -170141183460469231731687303715884105728 ; CHECK: %top = shl i128 %x, 127
  %big = mul nsw i128 %x, 55340232221128654848
  %wraps = mul nsw i128 %big, 18446744073709551617 ; CHECK: %wraps = mul i128 %x, 55340232221128654848
  call void @huges(i128 %top, i128 %wraps)
  ret void
}
