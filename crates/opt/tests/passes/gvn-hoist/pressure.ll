; RUN: gvn-hoist -gvn-pressure-limit=4
declare void @longs(i64, i64)

define i32 @registers_to_spare(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right ; CHECK: mul
left: ; CHECK-NEXT: br i1 %c
  %a = mul i32 %x, %x
  ret i32 %a
right:
  %b = mul i32 %x, %x
  ret i32 %b
}

define i32 @none_to_spare(i1 %c, i32 %x, i64 %y, i64 %z) {
  br i1 %c, label %left, label %right ; CHECK: br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %x ; CHECK: %a = mul i32 %x, %x
  call void @longs(i64 %y, i64 %z)
  ret i32 %a
right:
  %b = mul i32 %x, %x ; CHECK: %b = mul i32 %x, %x
  ret i32 %b
}
