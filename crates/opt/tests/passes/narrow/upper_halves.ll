; RUN: narrow
declare void @ints(i32, i32)
declare void @int(i32)
declare void @long(i64)
declare void @bools(i1, i1)
declare void @longs(i64, i64)

define void @under_a_truncation(i64 %x, i64 %y) {
  %sum = add i64 %x, %y ; CHECK: add i32
  %low = trunc i64 %sum to i32
  %shifted = lshr i64 %x, 1 ; CHECK: %shifted = lshr i64 %x, 1
  %needs_bit_32 = trunc i64 %shifted to i32 ; CHECK: %needs_bit_32 = trunc i64 %shifted to i32
  %needed = mul i64 %x, %y
  %kept = trunc i64 %needed to i32 ; CHECK: %kept = trunc i64 %needed to i32
  call void @ints(i32 %low, i32 %needs_bit_32)
  call void @int(i32 %kept)
  call void @long(i64 %needed)
  ret void
}

define void @comparisons(i32 %a, i32 %b, i64 %any) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %small = icmp slt i64 %x, %y ; CHECK: icmp ult i32 %a, %b
  %kept = icmp slt i64 %x, %any ; CHECK: %kept = icmp slt i64 %x, %any
  call void @bools(i1 %small, i1 %kept)
  ret void
}

define void @result_is_small_too(i16 %a, i32 %b) {
  %x = zext i16 %a to i64
  %y = zext i32 %b to i64
  %square = mul i64 %x, %x ; CHECK: mul i32
  %product = mul i64 %x, %y ; CHECK: %product = mul i64 %x, %y
  %half = ashr i64 %y, 1 ; CHECK: lshr i32 %b, 1
  %gone = lshr i64 %y, 32 ; CHECK: %gone = lshr i64 %y, 32
  %rest = srem i64 %y, %x ; CHECK: urem i32 %b,
  call void @longs(i64 %square, i64 %product)
  call void @longs(i64 %half, i64 %gone)
  call void @long(i64 %rest)
  ret void
}
