; RUN: bdce
declare void @ints(i32, i32)
declare void @bytes(i8, i8)

define void @bits_that_an_or_sets(i32 %x) {
  %flipped = xor i32 %x, 1
  %hidden = or i32 %flipped, 3 ; CHECK: %hidden = or i32 %x, 3
  %other = xor i32 %x, 4 ; CHECK: %other = xor i32 %x, 4
  %shown = or i32 %other, 3 ; CHECK: %shown = or i32 %other, 3
  call void @ints(i32 %hidden, i32 %shown)
  ret void
}

define void @sign_extension(i16 %x) {
  %a = xor i16 %x, -32768
  %wide_a = sext i16 %a to i32 ; CHECK: %wide_a = sext i16 %x
  %low = and i32 %wide_a, 255
  %b = xor i16 %x, -32768
  %wide_b = sext i16 %b to i32 ; CHECK: %wide_b = sext i16 %b to i32
  %high = and i32 %wide_b, 65536
  call void @ints(i32 %low, i32 %high)
  ret void
}

define i8 @select_needs_all_of_its_condition(i1 %c, i32 %x) {
  %not = xor i1 %c, true
  %masked = and i32 %x, 255
  %chosen = select i1 %not, i32 %masked, i32 7 ; CHECK: %chosen = select i1 %not, i32 %x, i32 7
  %byte = trunc i32 %chosen to i8
  ret i8 %byte
}

define i8 @variable_shift_and_division_need_everything(i32 %x, i32 %n) {
  %a = and i32 %x, 255 ; CHECK: %a = and i32 %x, 255
  %shifted = lshr i32 %a, %n
  %b = and i32 %x, 255 ; CHECK: %b = and i32 %x, 255
  %third = udiv i32 %b, 3
  %sum = add i32 %shifted, %third
  %byte = trunc i32 %sum to i8
  ret i8 %byte
}

; Bit 8 reaches the low byte in the next iteration; bit 8 of the counter never does.
define void @round_a_loop(i32 %x, i1 %more) {
entry:
  br label %loop
loop:
  %bits = phi i32 [ %x, %entry ], [ %marked, %loop ]
  %count = phi i32 [ 0, %entry ], [ %wrapped, %loop ] ; CHECK: [ %next, %loop ]
  %down = lshr i32 %bits, 1
  %marked = or i32 %down, 256 ; CHECK: %marked = or i32 %down, 256
  %next = add i32 %count, 1
  %wrapped = and i32 %next, 255
  %a = trunc i32 %bits to i8
  %b = trunc i32 %count to i8
  call void @bytes(i8 %a, i8 %b)
  br i1 %more, label %loop, label %done
done:
  ret void
}
