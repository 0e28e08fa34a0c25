; RUN: newgvn -newgvn-verify

define i32 @both_are_at_hand(i1 %c, i32 %a) {
entry:
  br i1 %c, label %left, label %join
left:
  %a4 = mul i32 %a, 4
  call void @use(i32 %a4)
  br label %join
join:
  %x = phi i32 [ %a, %left ], [ 5, %entry ]
  %x4 = mul i32 %x, 4         ; CHECK: %x4 = phi i32 [ 20, %entry ], [ %a4, %left ]
  ret i32 %x4
}

define i32 @one_promises_more(i1 %c, i32 %a) {
entry:
  br i1 %c, label %left, label %join
left:
  %a4 = mul nsw i32 %a, 4
  call void @use(i32 %a4)
  br label %join
join:
  %x = phi i32 [ %a, %left ], [ 5, %entry ]
  %x4 = mul i32 %x, 4         ; CHECK: %x4 = mul
  ret i32 %x4
}

declare void @use(i32)
