; RUN: instcombine
define i32 @constants_gather(i32 %x) {
  %a = add nsw i32 1, %x
  %b = sub nsw i32 %a, 4       ; CHECK: %b = add nsw i32 %x, -3
  ret i32 %b
}

; The sum of the constants wraps, so the promise cannot be kept.
define i32 @constants_overflow(i32 %x) {
  %a = add nsw i32 %x, 2147483647
  %b = add nsw i32 %a, 2       ; CHECK: %b = add i32 %x, -2147483647
  ret i32 %b
}

define i32 @multiples(i32 %x) {
  %a = mul nsw i32 %x, 7
  %b = add nsw i32 %a, %x      ; CHECK: %b = shl nsw i32 %x, 3
  ret i32 %b
}

define i32 @common_term(i32 %x, i32 %y, i32 %z) {
  %a = add i32 %x, %y
  %b = add i32 %z, %x
  %d = sub i32 %a, %b          ; CHECK: %d = sub i32 %y, %z
  ret i32 %d
}

define i32 @unsigned_by_power_of_two(i32 %x) {
  %q = udiv i32 %x, 32         ; CHECK: lshr i32 %x, 5
  %r = urem i32 %x, 8          ; CHECK: and i32 %x, 7
  %s = xor i32 %q, %r
  ret i32 %s
}

; A negative dividend rounds towards zero, which a shift does not.
define i32 @signed_by_power_of_two(i32 %x) {
  %q = sdiv i32 %x, 32         ; CHECK: sdiv i32 %x, 32
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %warp = sdiv i32 %tid, 32    ; CHECK: lshr i32 %tid, 5
  %s = xor i32 %q, %warp
  ret i32 %s
}

define i32 @row_and_column(i32 %i, i32 %n) {
  %row = sdiv i32 %i, %n
  %column = srem i32 %i, %n
  %start = mul i32 %n, %row
  %flat = add i32 %start, %column
  ret i32 %flat                ; CHECK: ret i32 %i
}

define i64 @narrow_division(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %q = udiv i64 %a, %b         ; CHECK: udiv i32 %x, %y
  ret i64 %q
}

define i64 @pointer_difference(ptr %p, i64 %n) {
  %end = getelementptr inbounds i8, ptr %p, i64 %n
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  ret i64 %d                   ; CHECK: ret i64 %n
}

define void @negations(ptr %p, i32 %x, i32 %y) {
  %minus = sub i32 0, %y
  %added = add i32 %x, %minus ; CHECK: %added = sub i32 %x, %y
  store volatile i32 %added, ptr %p
  %taken = sub i32 %x, %minus ; CHECK: %taken = add i32 %x, %y
  store volatile i32 %taken, ptr %p
  %from_one = sub i32 1, %y
  %kept = add i32 %x, %from_one ; CHECK: %kept = add i32 %x, %from_one
  store volatile i32 %kept, ptr %p
  %flipped = mul i32 %x, -1 ; CHECK: %flipped = sub i32 0, %x
  store volatile i32 %flipped, ptr %p
  ret void
}

define void @variable_power_of_two(ptr %p, i32 %x, i32 %y) {
  %power = shl i32 1, %y
  %product = mul i32 %x, %power ; CHECK: %product = shl i32 %x, %y
  store volatile i32 %product, ptr %p
  %unsigned = udiv i32 %x, %power ; CHECK: %unsigned = lshr i32 %x, %y
  store volatile i32 %unsigned, ptr %p
  %signed = sdiv i32 %x, %power ; CHECK: %signed = sdiv i32 %x, %power
  store volatile i32 %signed, ptr %p
  ret void
}

define void @division_of_a_multiple(ptr %p, i32 %x) {
  %exact = mul nsw i32 %x, 15
  %third = sdiv i32 %exact, 3 ; CHECK: %third = mul nsw i32 %x, 5
  store volatile i32 %third, ptr %p
  %wraps = mul i32 %x, 21
  %kept = sdiv i32 %wraps, 3 ; CHECK: %kept = sdiv i32 %wraps, 3
  store volatile i32 %kept, ptr %p
  ret void
}
