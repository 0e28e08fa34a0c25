; RUN: newgvn -newgvn-verify
declare void @ints(i32, i32)
declare void @int(i32)

define i32 @one_side_lacks_it(i1 %c, i32 %a) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %x = phi i32 [ %a, %left ], [ 5, %entry ]
  %x4 = mul i32 %x, 4 ; CHECK: %x4 = mul i32 %x, 4
  ret i32 %x4
}

define void @phi_is_needed_anyway(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %private = phi i32 [ 1, %left ], [ 5, %entry ]
  %needed = phi i32 [ 2, %left ], [ 6, %entry ]
  %folded = mul i32 %private, 4 ; CHECK: %folded = phi i32 [ 20, %entry ], [ 4, %left ]
  %kept = mul i32 %needed, 4 ; CHECK: %kept = mul i32 %needed, 4
  call void @ints(i32 %folded, i32 %kept)
  call void @int(i32 %needed)
  ret void
}
