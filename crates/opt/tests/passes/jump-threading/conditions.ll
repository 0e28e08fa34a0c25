; RUN: jump-threading

declare void @work()

define i32 @through_arithmetic(i1 %c, i8 %byte) {
entry:
  br i1 %c, label %left, label %join ; CHECK: br i1 %c
left:
  call void @work()
  br label %join ; CHECK: br label %four
join:
  %small = phi i8 [ %byte, %entry ], [ 3, %left ]
  %wide = zext i8 %small to i32
  %sum = add i32 %wide, 1
  %is_four = icmp eq i32 %sum, 4
  br i1 %is_four, label %four, label %other ; CHECK: br i1 %is_four
four:
  ret i32 4
other:
  ret i32 0
}

; Both arms of the select are small along one edge, and the condition picks a large one along the other.
define i32 @through_a_select(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %left, label %join ; CHECK: br i1 %c
left: ; CHECK-NOT: icmp
  call void @work()
  br label %join
join:
  %which = phi i1 [ %d, %entry ], [ false, %left ]
  %other = phi i32 [ 2, %entry ], [ 50, %left ]
  %chosen = select i1 %which, i32 1, i32 %other
  %is_small = icmp ult i32 %chosen, 10
  br i1 %is_small, label %small, label %large
small:
  ret i32 1
large:
  ret i32 0
}

define i32 @unknown_on_each_edge(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %either = phi i32 [ %x, %entry ], [ %y, %left ] ; CHECK: %either = phi i32 [ %x, %entry ], [ %y, %left ]
  %is_small = icmp ult i32 %either, 10 ; CHECK-NEXT: %is_small = icmp ult i32 %either, 10
  br i1 %is_small, label %small, label %large ; CHECK-NEXT: br i1 %is_small, label %small, label %large
small:
  ret i32 1
large:
  ret i32 0
}

define i32 @edges_share_a_copy(i32 %k, i1 %unknown, i32 %x) {
entry:
  switch i32 %k, label %join [ i32 1, label %a i32 2, label %b ]
a:
  br label %join
b:
  br label %join
join:
  %flag = phi i1 [ %unknown, %entry ], [ true, %a ], [ true, %b ]
  %square = mul i32 %x, %x ; CHECK: mul
  br i1 %flag, label %done, label %skip ; CHECK: mul
skip: ; CHECK-NOT: mul
  br label %done
done:
  %r = phi i32 [ %square, %join ], [ 0, %skip ] ; CHECK: {{%r = phi i32 (\[[^]]*\], ){2}\[[^]]*\]$}}
  ret i32 %r
}

define void @not_into_a_loop(i1 %c, i1 %unknown, i1 %more) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %flag = phi i1 [ %unknown, %entry ], [ true, %left ] ; CHECK: %flag = phi i1 [ %unknown, %entry ], [ true, %left ]
  br i1 %flag, label %loop, label %done
loop:
  br i1 %more, label %loop, label %done
done:
  ret void
}
