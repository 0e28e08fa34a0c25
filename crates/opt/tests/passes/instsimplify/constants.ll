; RUN: instsimplify
declare void @ints(i32, i32)
declare void @pointers(ptr, ptr)

define void @adding_nothing(i32 %x) {
  %sum = add i32 %x, 0
  %difference = sub i32 %x, 0
  %opposite = sub i32 0, %x
  %next = add i32 %x, 1
  call void @ints(i32 %sum, i32 %next) ; CHECK: @ints(i32 %x, i32 %next)
  call void @ints(i32 %difference, i32 %opposite) ; CHECK: @ints(i32 %x, i32 %opposite)
  ret void
}

define void @one(i32 %x) {
  %product = mul i32 1, %x
  %double = mul i32 2, %x
  %signed = sdiv i32 %x, 1
  %unsigned = udiv i32 %x, 1
  %signed_rest = srem i32 %x, 1
  %unsigned_rest = urem i32 %x, 1
  %reciprocal = udiv i32 1, %x
  %parity = urem i32 %x, 2
  call void @ints(i32 %product, i32 %double) ; CHECK: @ints(i32 %x, i32 %double)
  call void @ints(i32 %signed, i32 %unsigned) ; CHECK: @ints(i32 %x, i32 %x)
  call void @ints(i32 %signed_rest, i32 %unsigned_rest) ; CHECK: @ints(i32 0, i32 0)
  call void @ints(i32 %reciprocal, i32 %parity) ; CHECK: @ints(i32 %reciprocal, i32 %parity)
  ret void
}

define void @no_bits_and_all_bits(i32 %x) {
  %or_none = or i32 %x, 0
  %or_all = or i32 %x, -1
  %and_none = and i32 %x, 0
  %and_all = and i32 %x, -1
  %xor_none = xor i32 %x, 0
  %xor_all = xor i32 %x, -1
  %or_most = or i32 %x, -2
  %and_most = and i32 %x, -2
  call void @ints(i32 %or_none, i32 %or_all) ; CHECK: @ints(i32 %x, i32 -1)
  call void @ints(i32 %and_none, i32 %and_all) ; CHECK: @ints(i32 0, i32 %x)
  call void @ints(i32 %xor_none, i32 %xor_all) ; CHECK: @ints(i32 %x, i32 %xor_all)
  call void @ints(i32 %or_most, i32 %and_most) ; CHECK: @ints(i32 %or_most, i32 %and_most)
  ret void
}

define void @shifts(i32 %x) {
  %left = shl i32 %x, 0
  %right = lshr i32 %x, 0
  %signed = ashr i32 %x, 0
  %halved = ashr i32 %x, 1
  %of_zero = shl i32 0, %x
  %of_one = shl i32 1, %x
  call void @ints(i32 %left, i32 %right) ; CHECK: @ints(i32 %x, i32 %x)
  call void @ints(i32 %signed, i32 %halved) ; CHECK: @ints(i32 %x, i32 %halved)
  call void @ints(i32 %of_zero, i32 %of_one) ; CHECK: @ints(i32 0, i32 %of_one)
  ret void
}

define void @extrema_with_the_ends_of_the_range(i32 %x) {
  %smin_least = call i32 @llvm.smin.i32(i32 %x, i32 -2147483648)
  %smin_zero = call i32 @llvm.smin.i32(i32 %x, i32 0)
  %smax_least = call i32 @llvm.smax.i32(i32 %x, i32 -2147483648)
  %smax_zero = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %umin_zero = call i32 @llvm.umin.i32(i32 %x, i32 0)
  %umin_greatest = call i32 @llvm.umin.i32(i32 -1, i32 %x)
  %umax_greatest = call i32 @llvm.umax.i32(i32 %x, i32 -1)
  %umax_middle = call i32 @llvm.umax.i32(i32 %x, i32 2147483647)
  call void @ints(i32 %smin_least, i32 %smin_zero) ; CHECK: @ints(i32 -2147483648, i32 %smin_zero)
  call void @ints(i32 %smax_least, i32 %smax_zero) ; CHECK: @ints(i32 %x, i32 %smax_zero)
  call void @ints(i32 %umin_zero, i32 %umin_greatest) ; CHECK: @ints(i32 0, i32 %x)
  call void @ints(i32 %umax_greatest, i32 %umax_middle) ; CHECK: @ints(i32 -1, i32 %umax_middle)
  ret void
}

define void @funnel_shifts(i32 %high, i32 %low) {
  %left = call i32 @llvm.fshl.i32(i32 %high, i32 %low, i32 0)
  %mixed_left = call i32 @llvm.fshl.i32(i32 %high, i32 %low, i32 1)
  %right = call i32 @llvm.fshr.i32(i32 %high, i32 %low, i32 0)
  %mixed_right = call i32 @llvm.fshr.i32(i32 %high, i32 %low, i32 1)
  call void @ints(i32 %left, i32 %mixed_left) ; CHECK: @ints(i32 %high, i32 %mixed_left)
  call void @ints(i32 %right, i32 %mixed_right) ; CHECK: @ints(i32 %low, i32 %mixed_right)
  ret void
}

define void @offset(ptr %p) {
  %same = getelementptr i8, ptr %p, i64 0
  %next = getelementptr i8, ptr %p, i64 1
  call void @pointers(ptr %same, ptr %next) ; CHECK: @pointers(ptr %p, ptr %next)
  ret void
}
