; RUN: bdce
; Without the `or`, the sum may wrap differently, so it loses its promise.
define i8 @low_byte(i32 %x, i32 %y) {
  %marked = or i32 %x, 256
  %sum = add nsw i32 %marked, %y ; CHECK: %sum = add i32 %x, %y
  %byte = trunc i32 %sum to i8
  ret i8 %byte
}

define i8 @shifted_into_view(i32 %x) {
  %marked = or i32 %x, 256     ; CHECK: or i32 %x, 256
  %down = lshr i32 %marked, 1
  %byte = trunc i32 %down to i8
  ret i8 %byte
}

define i8 @sign_is_copied(i32 %x) {
  %marked = xor i32 %x, -2147483648 ; CHECK: xor
  %down = ashr i32 %marked, 28
  %byte = and i32 %down, 240
  %r = trunc i32 %byte to i8
  ret i8 %r
}

define i32 @shifted_out(i32 %x, i32 %y) {
  %product = mul i32 %x, %y    ; CHECK-NOT: mul
  %up = shl i32 %product, 16
  %low = and i32 %up, 255
  ret i32 %low
}

; GPU rules 2 and 5: no bit of these results is wanted, and yet they run.
define i8 @shuffle_and_volatile_load_stay(ptr %p, i32 %x) {
  %lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31) ; CHECK: shfl
  %watched = load volatile i32, ptr %p ; CHECK: load volatile
  %sum = add i32 %lane, %watched       ; CHECK-NOT: add
  %high = shl i32 %sum, 8
  %low = trunc i32 %high to i8
  ret i8 %low
}
