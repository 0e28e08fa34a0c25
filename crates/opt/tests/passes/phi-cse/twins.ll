; RUN: phi-cse -phicse-debug-hash
; RUN: phi-cse -phicse-num-phi-smallsize=0
; RUN: gvn
; RUN: newgvn

define void @by_edge_not_by_order(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %a = phi i32 [ %x, %left ], [ %y, %entry ]
  %twin = phi i32 [ %y, %entry ], [ %x, %left ]
  %crossed = phi i32 [ %x, %entry ], [ %y, %left ]
  call void @use(i32 %a, i32 %twin, i32 %crossed) ; CHECK: @use(i32 %a, i32 %a, i32 %crossed)
  ret void
}

define void @not_between_blocks(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %middle
left:
  br label %middle
middle:
  %a = phi i32 [ 1, %left ], [ 2, %entry ]
  br i1 %d, label %right, label %join
right:
  br label %join
join:
  %b = phi i32 [ 1, %right ], [ 2, %middle ]
  call void @use(i32 %a, i32 %b, i32 0) ; CHECK: @use(i32 %a, i32 %b, i32 0)
  ret void
}

declare void @use(i32, i32, i32)
