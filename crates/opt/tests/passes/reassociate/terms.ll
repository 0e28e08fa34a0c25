; RUN: reassociate
declare void @ints(i32, i32)
declare void @int(i32)

define void @repeated_bits(i32 %x, i32 %y) {
  %a = xor i32 %x, %y
  %cancelled = xor i32 %a, %x
  %b = mul i32 %x, %y
  %square = mul i32 %b, %x
  call void @ints(i32 %cancelled, i32 %square) ; CHECK: @ints(i32 %y, i32 %square)
  ret void
}

define void @repeated_masks_and_terms(i32 %x, i32 %y) {
  %a = and i32 %x, %y ; CHECK: = and i32 %x, %y
  %once = and i32 %a, %x ; CHECK-NOT: and
  %b = add i32 %x, %y ; CHECK: %b = add i32 %x, %y
  %twice = add i32 %b, %x ; CHECK: %twice = add i32 %b, %x
  call void @ints(i32 %once, i32 %twice)
  ret void
}

define i32 @only_subtracted_terms_remain(i32 %x, i32 %y) {
  %a = sub i32 %x, 4 ; CHECK: sub i32 0, %y
  %b = sub i32 %a, %y ; CHECK-NEXT: {{add i32 .*, -4}}
  %r = sub i32 %b, %x ; CHECK-NEXT: ret
  ret i32 %r
}

define void @constants_meet(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 1
  %b = add nsw i32 %a, %y ; CHECK: add i32 %x, %y
  %merged = add nsw i32 %b, 2 ; CHECK-NEXT: {{add i32 .*, 3}}
  %needed = add i32 %x, 1
  %c = add i32 %needed, %y
  %kept = add i32 %c, 2 ; CHECK: %kept = add i32 %c, 2
  call void @ints(i32 %merged, i32 %kept)
  call void @int(i32 %needed)
  ret void
}

define i64 @signed_index_further_on(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 1
  %b = add nsw i32 %a, %y
  %row = add nsw i32 %b, 2 ; CHECK: %row = add nsw i32 %b, 2
  %index = shl nsw i32 %row, 4
  %wide = sext i32 %index to i64
  ret i64 %wide
}
