; RUN: print<congruence>,newgvn -newgvn-vn=2 -newgvn-phi=0
; CHECK: %c = mul
; CHECK: %sum = add i32 %x, 1
; CHECK: @use(i32 %a, i32 %a, i32 %c, i32 %sum)
; CHECK: congruence of @first_two:
; CHECK-NEXT: [%a, %b, %c]

define void @first_two(i1 %which, i32 %n) {
entry:
  %a = mul i32 %n, %n
  %b = mul i32 %n, %n
  %c = mul i32 %n, %n
  br i1 %which, label %left, label %join
left:
  br label %join
join:
  %x = phi i32 [ 1, %left ], [ 5, %entry ]
  %sum = add i32 %x, 1
  call void @use(i32 %a, i32 %b, i32 %c, i32 %sum)
  ret void
}

declare void @use(i32, i32, i32, i32)
