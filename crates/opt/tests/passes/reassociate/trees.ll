; RUN: reassociate
define i32 @cancels(i32 %a, i32 %b) {
  %x = add i32 %a, 4
  %y = add i32 %x, %b
  %z = sub i32 %y, %a
  %r = add i32 %z, -1          ; CHECK: add i32 %b, 3
  ret i32 %r
}

define void @invariants_first(i32 %a, i32 %b, ptr %p) {
entry:
  br label %loop
loop:
  %i = load volatile i32, ptr %p
  %x = add i32 %a, %i          ; CHECK: %0 = add i32 %a, %b
  %y = add i32 %x, %b          ; CHECK: add i32 %0, %i
  store i32 %y, ptr %p
  br label %loop
}

define i64 @signed_index(i32 %a, i32 %b) {
  %x = add nsw i32 %a, 1
  %y = add nsw i32 %x, %b
  %z = add nsw i32 %y, 2       ; CHECK: %z = add nsw i32 %y, 2
  %wide = sext i32 %z to i64
  ret i64 %wide
}

define float @floats(float %a, float %b) {
  %x = fadd float %a, %b
  %y = fsub float %x, %a       ; CHECK: fsub float %x, %a
  ret float %y
}
