; RUN: instsimplify
declare void @ints(i32, i32)
declare void @int(i32)

define void @with_itself(i32 %x) {
  %difference = sub i32 %x, %x
  %sum = add i32 %x, %x
  %rest = urem i32 %x, %x
  %signed_rest = srem i32 %x, %x
  %both = and i32 %x, %x
  %either = or i32 %x, %x
  %unlike = xor i32 %x, %x
  %square = mul i32 %x, %x
  call void @ints(i32 %difference, i32 %sum) ; CHECK: @ints(i32 0, i32 %sum)
  call void @ints(i32 %rest, i32 %signed_rest) ; CHECK: @ints(i32 0, i32 0)
  call void @ints(i32 %both, i32 %either) ; CHECK: @ints(i32 %x, i32 %x)
  call void @ints(i32 %unlike, i32 %square) ; CHECK: @ints(i32 0, i32 %square)
  ret void
}

define void @with_its_complement(i32 %x) {
  %not = xor i32 %x, -1
  %nearly = xor i32 %x, -2
  %both = and i32 %x, %not
  %near_both = and i32 %x, %nearly
  %either = or i32 %not, %x
  %near_either = or i32 %nearly, %x
  %sum = add i32 %not, %x
  %difference = sub i32 %not, %x
  %unlike = xor i32 %not, %x
  call void @ints(i32 %both, i32 %near_both) ; CHECK: @ints(i32 0, i32 %near_both)
  call void @ints(i32 %either, i32 %near_either) ; CHECK: @ints(i32 -1, i32 %near_either)
  call void @ints(i32 %sum, i32 %difference) ; CHECK: @ints(i32 -1, i32 %difference)
  call void @int(i32 %unlike) ; CHECK: @int(i32 -1)
  ret void
}

define void @sums(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %difference = sub i32 %x, %y
  %without_y = sub i32 %sum, %y
  %without_x = sub i32 %sum, %x
  %with_y = add i32 %y, %difference
  %with_x = add i32 %x, %difference
  %from_x = sub i32 %x, %difference
  %from_y = sub i32 %y, %difference
  call void @ints(i32 %without_y, i32 %without_x) ; CHECK: @ints(i32 %x, i32 %y)
  call void @ints(i32 %with_y, i32 %with_x) ; CHECK: @ints(i32 %x, i32 %with_x)
  call void @ints(i32 %from_x, i32 %from_y) ; CHECK: @ints(i32 %y, i32 %from_y)
  ret void
}

define void @exclusive_or(i32 %x, i32 %y, i32 %z) {
  %mixed = xor i32 %x, %y
  %back = xor i32 %mixed, %x
  %further = xor i32 %mixed, %z
  call void @ints(i32 %back, i32 %further) ; CHECK: @ints(i32 %y, i32 %further)
  ret void
}

; The promise must be the one that suits the division.
define void @product_is_divided(i32 %x, i32 %y) {
  %product = mul nuw i32 %x, %y
  %unsigned = udiv i32 %product, %y
  %signed = sdiv i32 %product, %y
  call void @ints(i32 %unsigned, i32 %signed) ; CHECK: @ints(i32 %x, i32 %signed)
  ret void
}

define void @quotient_is_multiplied(i32 %x, i32 %y) {
  %signed = sdiv exact i32 %x, %y
  %unsigned = udiv exact i32 %x, %y
  %rounded = udiv i32 %x, %y
  %a = mul i32 %signed, %y
  %b = mul i32 %y, %unsigned
  %c = mul i32 %rounded, %y
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %x)
  call void @int(i32 %c) ; CHECK: @int(i32 %c)
  ret void
}

define void @shifted_back_up(i32 %x, i32 %n) {
  %logical = lshr exact i32 %x, %n
  %signed = ashr exact i32 %x, %n
  %lossy = lshr i32 %x, %n
  %a = shl i32 %logical, %n
  %b = shl i32 %signed, %n
  %c = shl i32 %lossy, %n
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %x)
  call void @int(i32 %c) ; CHECK: @int(i32 %c)
  ret void
}

define void @shifted_back_down(i32 %x, i32 %n) {
  %unsigned = shl nuw i32 %x, %n
  %signed = shl nsw i32 %x, %n
  %a = lshr i32 %unsigned, %n
  %b = ashr i32 %unsigned, %n
  %c = ashr i32 %signed, %n
  %d = lshr i32 %signed, %n
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %b)
  call void @ints(i32 %c, i32 %d) ; CHECK: @ints(i32 %x, i32 %d)
  ret void
}

define void @second_remainder(i32 %x, i32 %y) {
  %rest = srem i32 %x, %y
  %again = srem i32 %rest, %y
  %unsigned = urem i32 %rest, %y
  call void @ints(i32 %again, i32 %unsigned) ; CHECK: @ints(i32 %rest, i32 %unsigned)
  ret void
}

define void @absorption(i32 %x, i32 %y, i32 %z) {
  %both = and i32 %x, %y
  %either = or i32 %x, %y
  %a = and i32 %both, %x
  %b = and i32 %both, %z
  %c = or i32 %y, %either
  %d = or i32 %z, %either
  %e = and i32 %either, %x
  %f = or i32 %both, %y
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %both, i32 %b)
  call void @ints(i32 %c, i32 %d) ; CHECK: @ints(i32 %either, i32 %d)
  call void @ints(i32 %e, i32 %f) ; CHECK: @ints(i32 %x, i32 %y)
  ret void
}

define void @extrema(i32 %x, i32 %y) {
  %least = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %again = call i32 @llvm.smin.i32(i32 %y, i32 %least)
  %unsigned = call i32 @llvm.umin.i32(i32 %y, i32 %least)
  %itself = call i32 @llvm.umax.i32(i32 %x, i32 %x)
  call void @ints(i32 %again, i32 %unsigned) ; CHECK: @ints(i32 %least, i32 %unsigned)
  call void @int(i32 %itself) ; CHECK: @int(i32 %x)
  ret void
}

define void @reversals(i32 %x) {
  %bits = call i32 @llvm.bitreverse.i32(i32 %x)
  %bytes = call i32 @llvm.bswap.i32(i32 %x)
  %a = call i32 @llvm.bitreverse.i32(i32 %bits)
  %b = call i32 @llvm.bitreverse.i32(i32 %bytes)
  %c = call i32 @llvm.bswap.i32(i32 %bytes)
  %d = call i32 @llvm.bswap.i32(i32 %bits)
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %b)
  call void @ints(i32 %c, i32 %d) ; CHECK: @ints(i32 %x, i32 %d)
  ret void
}
