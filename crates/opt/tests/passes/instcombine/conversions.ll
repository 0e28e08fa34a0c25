; RUN: instcombine
declare void @shorts(i16, i16)
declare void @short(i16)
declare void @ints(i32, i32)
declare void @longs(i64, i64)
declare void @long(i64)
declare void @floats(float, float)
declare void @byte(i8)
declare void @int(i32)
declare void @bool(i1)

define void @down_after_another(i64 %long, i8 %byte) {
  %word = trunc nuw i64 %long to i32
  %twice_down = trunc i32 %word to i16 ; CHECK: %twice_down = trunc i64 %long to i16
  %wide = sext i8 %byte to i32
  %less_far_up = trunc i32 %wide to i16 ; CHECK: %less_far_up = sext i8 %byte to i16
  %needed = zext i32 %word to i128
  %past_the_start = trunc i128 %needed to i16 ; CHECK: %past_the_start = trunc i64 %long to i16
  call void @shorts(i16 %twice_down, i16 %less_far_up)
  call void @short(i16 %past_the_start)
  ret void
}

define void @twice_up(i8 %byte) {
  %short = sext i8 %byte to i16
  %merged = sext i16 %short to i32 ; CHECK: %merged = sext i8 %byte to i32
  %kept = zext i16 %short to i32 ; CHECK: %kept = zext i16 %short to i32
  call void @ints(i32 %merged, i32 %kept)
  ret void
}

define void @down_and_up(i32 %x, i64 %long) {
  %byte = trunc i32 %x to i8
  %masked = zext i8 %byte to i32 ; CHECK: %masked = and i32 %x, 255
  %signed = sext i8 %byte to i32 ; CHECK: %signed = sext i8 %byte to i32
  %other_width = zext i8 %byte to i64 ; CHECK: %other_width = zext i8 %byte to i64
  %word = trunc i64 %long to i32
  %whole_register = zext i32 %word to i64 ; CHECK: %whole_register = zext i32 %word to i64
  %small = lshr i64 %long, 32
  %small_word = trunc i64 %small to i32
  %same = zext i32 %small_word to i64
  call void @longs(i64 %same, i64 %whole_register) ; CHECK: @longs(i64 %small, i64 %whole_register)
  call void @ints(i32 %masked, i32 %signed)
  call void @long(i64 %other_width)
  ret void
}

define void @reinterpreted_twice(<2 x half> %pair) {
  %bits = bitcast <2 x half> %pair to i32
  %merged = bitcast i32 %bits to float ; CHECK: %merged = bitcast <2 x half> %pair to float
  %kept = uitofp i32 %bits to float ; CHECK: %kept = uitofp i32 %bits to float
  call void @floats(float %merged, float %kept)
  ret void
}

define void @extended_integer_to_float(i32 %x, i16 %short) {
  %unsigned = zext i32 %x to i64
  %signed = sext i32 %x to i64
  %small = sext i16 %short to i32
  %a = sitofp i64 %unsigned to float ; CHECK: %a = uitofp i32 %x to float
  %b = sitofp i64 %signed to float ; CHECK: %b = sitofp i32 %x to float
  %c = uitofp i64 %signed to float ; CHECK: %c = uitofp i64 %signed to float
  %d = sitofp i32 %small to float ; CHECK: %d = sitofp i32 %small to float
  call void @floats(float %a, float %b)
  call void @floats(float %c, float %d)
  ret void
}

define void @extended_float_to_integer(float %x, half %h) {
  %wide = fpext float %x to double
  %single = fpext half %h to float
  %direct = fptosi double %wide to i32 ; CHECK: %direct = fptosi float %x to i32
  %kept = fptosi float %single to i32 ; CHECK: %kept = fptosi float %single to i32
  call void @ints(i32 %direct, i32 %kept)
  ret void
}

define void @bits_that_are_cut_off(i32 %x, i32 %y) {
  %high = shl i32 %y, 8
  %word = or i32 %x, %high
  %low = trunc nuw i32 %word to i8 ; CHECK: %low = trunc i32 %x to i8
  %kept = trunc i32 %word to i16 ; CHECK: %kept = trunc i32 %word to i16
  call void @byte(i8 %low)
  call void @short(i16 %kept)
  ret void
}

; One truncation may be spent to narrow a sum, but not two.
define void @narrowing(i64 %x, i64 %y, i32 %word) {
  %wide = sext i32 %word to i64
  %one = add nsw i64 %x, %wide ; CHECK: trunc i64 %x to i32
  %narrowed = trunc i64 %one to i32 ; CHECK-NEXT: {{= add i32 .*, %word}}
  %two = add i64 %x, %y
  %kept = trunc i64 %two to i32 ; CHECK: %kept = trunc i64 %two to i32
  %needed = sub i64 %x, %wide
  %also_kept = trunc i64 %needed to i32 ; CHECK: %also_kept = trunc i64 %needed to i32
  call void @ints(i32 %narrowed, i32 %kept)
  call void @int(i32 %also_kept)
  call void @long(i64 %needed)
  ret void
}

define void @narrowing_shifts_and_selects(i32 %x, i1 %c, i64 %amount) {
  %wide = zext i32 %x to i64
  %shifted = shl i64 %wide, 3 ; CHECK: shl i32 %x, 3
  %chosen = select i1 %c, i64 %shifted, i64 9 ; CHECK-NEXT: {{select i1 %c, i32 .*, i32 9}}
  %narrowed = trunc i64 %chosen to i32
  %far = shl i64 %wide, %amount
  %kept = trunc i64 %far to i32 ; CHECK: %kept = trunc i64 %far to i32
  call void @ints(i32 %narrowed, i32 %kept)
  ret void
}

; Sixteen bits are no cheaper than thirty-two.
define void @narrowing_below_a_word(i16 %x, i1 %c, i1 %d) {
  %wide = zext i16 %x to i32
  %sum = add i32 %wide, 3
  %kept = trunc i32 %sum to i16 ; CHECK: %kept = trunc i32 %sum to i16
  %wide_c = zext i1 %c to i32
  %wide_d = zext i1 %d to i32
  %count = add i32 %wide_c, %wide_d
  %odd = trunc i32 %count to i1 ; CHECK: xor i1 %c, %d
  call void @short(i16 %kept)
  call void @bool(i1 %odd)
  ret void
}
