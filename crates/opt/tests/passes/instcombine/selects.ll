; RUN: instcombine
declare void @ints(i32, i32)
declare void @int(i32)
declare void @bool(i1)
declare void @floats(float, float)

define void @negated_condition(i1 %c, i1 %d, i32 %x, i32 %y) {
  %not = xor i1 %c, true
  %unlike = xor i1 %c, %d
  %swapped = select i1 %not, i32 %x, i32 %y ; CHECK: %swapped = select i1 %c, i32 %y, i32 %x
  %kept = select i1 %unlike, i32 %x, i32 %y ; CHECK: %kept = select i1 %unlike, i32 %x, i32 %y
  call void @ints(i32 %swapped, i32 %kept)
  ret void
}

define void @nested(i1 %c, i1 %d, i32 %x, i32 %y, i32 %z) {
  %inner = select i1 %c, i32 %x, i32 %y
  %first = select i1 %c, i32 %inner, i32 %z ; CHECK: %first = select i1 %c, i32 %x, i32 %z
  %second = select i1 %c, i32 %z, i32 %inner ; CHECK: %second = select i1 %c, i32 %z, i32 %y
  %kept = select i1 %d, i32 %inner, i32 %z ; CHECK: %kept = select i1 %d, i32 %inner, i32 %z
  call void @ints(i32 %first, i32 %second)
  call void @int(i32 %kept)
  ret void
}

define void @one_or_zero(i1 %c) {
  %bit = select i1 %c, i32 1, i32 0 ; CHECK: %bit = zext i1 %c to i32
  %kept = select i1 %c, i32 2, i32 0 ; CHECK: %kept = select i1 %c, i32 2, i32 0
  call void @ints(i32 %bit, i32 %kept)
  ret void
}

define void @unsigned_extrema(i32 %x, i32 %y, i32 %z) {
  %below = icmp ult i32 %x, %y
  %least = select i1 %below, i32 %x, i32 %y ; CHECK: @llvm.umin.i32(i32 %x, i32 %y)
  %greatest = select i1 %below, i32 %y, i32 %x ; CHECK: @llvm.umax.i32(i32 %x, i32 %y)
  %kept = select i1 %below, i32 %x, i32 %z ; CHECK: %kept = select i1 %below, i32 %x, i32 %z
  call void @ints(i32 %least, i32 %greatest)
  call void @int(i32 %kept)
  ret void
}

define void @bound_is_off_by_one(i32 %x) {
  %above4 = icmp sgt i32 %x, 4
  %from5 = select i1 %above4, i32 %x, i32 5 ; CHECK: @llvm.smax.i32(i32 %x, i32 5)
  %to5 = select i1 %above4, i32 5, i32 %x ; CHECK: @llvm.smin.i32(i32 %x, i32 5)
  %wrong_side = select i1 %above4, i32 %x, i32 3 ; CHECK: %wrong_side = select i1 %above4, i32 %x, i32 3
  %too_far = select i1 %above4, i32 %x, i32 6 ; CHECK: %too_far = select i1 %above4, i32 %x, i32 6
  call void @ints(i32 %from5, i32 %to5)
  call void @ints(i32 %wrong_side, i32 %too_far)
  ret void
}

define void @absolute(i32 %x) {
  %opposite = sub nsw i32 0, %x
  %from0 = icmp sgt i32 %x, -1
  %below1 = icmp slt i32 %x, 1
  %from2 = icmp sgt i32 %x, 1
  %a = select i1 %from0, i32 %x, i32 %opposite ; CHECK: %a = call i32 @llvm.abs.i32(i32 %x, i1 true)
  %b = select i1 %below1, i32 %opposite, i32 %x ; CHECK: %b = call i32 @llvm.abs.i32(i32 %x, i1 true)
  %wrong_at_one = select i1 %from2, i32 %x, i32 %opposite ; CHECK: %wrong_at_one = select i1 %from2, i32 %x, i32 %opposite
  %negative = select i1 %from0, i32 %opposite, i32 %x ; CHECK: %negative = select i1 %from0, i32 %opposite, i32 %x
  call void @ints(i32 %a, i32 %b)
  call void @ints(i32 %wrong_at_one, i32 %negative)
  ret void
}

define void @absolute_of_a_positive(i32 %x) {
  %positive = lshr i32 %x, 1
  %same = call i32 @llvm.abs.i32(i32 %positive, i1 false)
  %kept = call i32 @llvm.abs.i32(i32 %x, i1 false)
  call void @ints(i32 %same, i32 %kept) ; CHECK: @ints(i32 %positive, i32 %kept)
  ret void
}

define void @operation_on_constant_arms(i1 %c, i32 %x) {
  %constants = select i1 %c, i32 3, i32 5
  %folded = mul i32 %constants, 7 ; CHECK: %folded = select i1 %c, i32 21, i32 35
  %half_known = select i1 %c, i32 3, i32 %x
  %variable = mul i32 %half_known, 7 ; CHECK: %variable = mul i32 %half_known, 7
  %needed = select i1 %c, i32 4, i32 6
  %kept = mul i32 %needed, 7 ; CHECK: %kept = mul i32 %needed, 7
  %is_four = icmp eq i32 %needed, 4
  call void @bool(i1 %is_four) ; CHECK: @bool(i1 %c)
  call void @ints(i32 %folded, i32 %variable)
  call void @ints(i32 %kept, i32 %needed)
  ret void
}

define void @condition_as_a_float(i1 %c, i8 %byte) {
  %bit = zext i1 %c to i32
  %number = zext i8 %byte to i32
  %chosen = sitofp i32 %bit to float ; CHECK: %chosen = select i1 %c, float 1.0, float 0.0
  %kept = sitofp i32 %number to float ; CHECK: %kept = sitofp i32 %number to float
  call void @floats(float %chosen, float %kept)
  ret void
}
