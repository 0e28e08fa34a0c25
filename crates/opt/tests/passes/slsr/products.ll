; RUN: slsr

define void @next_row(i32 %i, i32 %n) {
  %first = mul nsw i32 %i, %n ; CHECK: %first = mul i32 %i, %n
  %i1 = add i32 %i, 1
  %second = mul i32 %i1, %n ; CHECK: %second = add i32 %first, %n
  %i3 = add i32 %i, 3
  %two_further = mul i32 %i3, %n ; CHECK: %two_further = mul i32 %i3, %n
  ret void
}

; The first sum is poison for the greatest integer, where the second only wraps.
define void @earlier_index_promises_more(i32 %i, i32 %j, i32 %n) {
  %i1 = add nsw i32 %i, 1 ; CHECK: %i1 = add i32 %i, 1
  %first = mul i32 %i1, %n
  %i2 = add i32 %i, 2
  %second = mul i32 %i2, %n ; CHECK: %second = add i32 %first, %n
  %j1 = add nsw i32 %j, 1 ; CHECK: %j1 = add nsw i32 %j, 1
  %third = mul i32 %j1, %n
  %j2 = add nsw i32 %j, 2
  %fourth = mul i32 %j2, %n ; CHECK: %fourth = add i32 %third, %n
  ret void
}
