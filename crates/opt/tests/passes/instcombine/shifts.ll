; RUN: instcombine
declare void @ints(i32, i32)
declare void @int(i32)

define void @sign_is_known(i32 %x, i32 %n) {
  %positive = and i32 %x, 65535
  %logical = ashr i32 %positive, %n ; CHECK: %logical = lshr i32 %positive, %n
  %kept = ashr i32 %x, %n ; CHECK: %kept = ashr i32 %x, %n
  call void @ints(i32 %logical, i32 %kept)
  ret void
}

define void @exactly_down_then_up(i32 %x) {
  %exact = ashr exact i32 %x, 3
  %lossy = ashr i32 %x, 3
  %less = shl i32 %exact, 1 ; CHECK: %less = ashr exact i32 %x, 2
  %more = shl i32 %exact, 5 ; CHECK: %more = shl i32 %x, 2
  %kept = shl i32 %lossy, 1 ; CHECK: %kept = shl i32 %lossy, 1
  call void @ints(i32 %less, i32 %more)
  call void @int(i32 %kept)
  ret void
}

define void @twice_down(i32 %x) {
  %logical = lshr i32 %x, 20
  %signed = ashr i32 %x, 20
  %merged = ashr i32 %signed, 11 ; CHECK: %merged = ashr i32 %x, 31
  %saturated = ashr i32 %signed, 15 ; CHECK: %saturated = ashr i32 %x, 31
  %mixed = lshr i32 %signed, 15 ; CHECK: %mixed = lshr i32 %signed, 15
  %gone = lshr i32 %logical, 12
  call void @ints(i32 %gone, i32 %mixed) ; CHECK: @ints(i32 0, i32 %mixed)
  call void @ints(i32 %merged, i32 %saturated)
  ret void
}

define void @up_then_down(i32 %x) {
  %unsigned = shl nuw i32 %x, 4
  %signed = shl nsw i32 %x, 4
  %less = lshr i32 %unsigned, 1 ; CHECK: %less = shl nuw i32 %x, 3
  %more = ashr i32 %signed, 6 ; CHECK: %more = ashr i32 %x, 2
  %wrong_promise = lshr i32 %signed, 6 ; CHECK: %wrong_promise = lshr i32 %signed, 6
  %masked = lshr i32 %signed, 4 ; CHECK: %masked = and i32 %x, 268435455
  call void @ints(i32 %less, i32 %more)
  call void @ints(i32 %wrong_promise, i32 %masked)
  ret void
}

define void @all_bits_leave(i8 %byte) {
  %wide = zext i8 %byte to i32
  %gone = lshr i32 %wide, 8
  %top = lshr i32 %wide, 7
  call void @ints(i32 %gone, i32 %top) ; CHECK: @ints(i32 0, i32 %top)
  ret void
}

; The mask was what made the shift exact.
define void @mask_of_the_bits_that_leave(i32 %x) {
  %aligned = and i32 %x, -16
  %unmasked = lshr exact i32 %aligned, 4 ; CHECK: %unmasked = lshr i32 %x, 4
  %kept = lshr exact i32 %aligned, 3 ; CHECK: %kept = lshr exact i32 %aligned, 3
  call void @ints(i32 %unmasked, i32 %kept)
  ret void
}
