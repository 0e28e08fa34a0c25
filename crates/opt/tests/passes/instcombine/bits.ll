; RUN: instcombine
define i32 @needless_mask(i8 %x, i32 %y) {
  %wide = zext i8 %x to i32
  %same = and i32 %wide, 255
  %less = and i32 %y, 255      ; CHECK: %less = and i32 %y, 255
  %s = mul i32 %same, %less    ; CHECK: mul i32 %wide, %less
  ret i32 %s
}

define i16 @unpack(i16 %low, i16 %high) {
  %a = zext i16 %low to i32
  %b = zext i16 %high to i32
  %moved = shl i32 %b, 16
  %word = or i32 %a, %moved
  %upper = lshr i32 %word, 16
  %field = trunc i32 %upper to i16
  ret i16 %field               ; CHECK: ret i16 %high
}

define i64 @repack(i64 %x) {
  %low = trunc i64 %x to i32
  %upper = lshr i64 %x, 32
  %high = trunc i64 %upper to i32
  %a = zext i32 %low to i64
  %b = zext i32 %high to i64
  %moved = shl i64 %b, 32
  %word = or i64 %a, %moved
  ret i64 %word                ; CHECK: ret i64 %x
}

define i32 @rotation(i32 %x) {
  %up = shl i32 %x, 5
  %down = lshr i32 %x, 27
  %r = or i32 %up, %down       ; CHECK: @llvm.fshl.i32(i32 %x, i32 %x, i32 5)
  ret i32 %r
}

define i32 @not_a_rotation(i32 %x) {
  %up = shl i32 %x, 5
  %down = ashr i32 %x, 27
  %r = or i32 %up, %down       ; CHECK: or i32 %up, %down
  ret i32 %r
}

define i32 @shifts(i32 %x) {
  %a = lshr i32 %x, 2
  %b = lshr i32 %a, 3
  %c = shl i32 %b, 5           ; CHECK: and i32 %x, -32
  ret i32 %c
}

; Without `nsw` this pair extends a sign.
define i32 @sign_extension(i32 %x) {
  %a = shl i32 %x, 24
  %b = ashr i32 %a, 24         ; CHECK: ashr i32 %a, 24
  ret i32 %b
}

define i32 @narrowed(i32 %x, i32 %y) {
  %a = sext i32 %x to i64
  %b = zext i32 %y to i64
  %p = mul i64 %a, %b          ; CHECK: mul i32 %x, %y
  %s = add i64 %p, 3
  %r = trunc i64 %s to i32     ; CHECK-NOT: i64
  ret i32 %r
}

define i32 @high_half_stays_wide(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %p = mul i64 %a, %b          ; CHECK: mul i64
  %high = lshr i64 %p, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}

define void @conversions_in_a_row(ptr %p, i8 %byte) {
  %unsigned = zext i8 %byte to i16
  %merged = sext i16 %unsigned to i32 ; CHECK: %merged = zext i8 %byte to i32
  store volatile i32 %merged, ptr %p
  %signed = sext i8 %byte to i16
  %kept = zext i16 %signed to i32 ; CHECK: %kept = zext i16 %signed to i32
  store volatile i32 %kept, ptr %p
  ret void
}
