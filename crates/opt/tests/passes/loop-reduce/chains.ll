; RUN: loop-reduce -loop-reduce-min-saving=0

define void @three_rows_share_a_pointer(ptr addrspace(3) %a, i32 %width, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  ; CHECK-NOT: mul
  %row = mul i32 %i, 12
  %first = getelementptr i8, ptr addrspace(3) %a, i32 %row
  store i8 0, ptr addrspace(3) %first
  %second = getelementptr i8, ptr addrspace(3) %first, i32 %width
  store i8 1, ptr addrspace(3) %second
  %third = getelementptr i8, ptr addrspace(3) %second, i32 %width
  store i8 2, ptr addrspace(3) %third
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @leaves_when_equal(ptr %p, i32 %n) {
entry:
  %limit = and i32 %n, 255
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 0, ptr %p
  %next = add i32 %i, 1 ; CHECK: %next = add i32 %i, -1
  %stop = icmp eq i32 %next, %limit ; CHECK-NEXT: %stop = icmp eq i32 %next, 0
  br i1 %stop, label %done, label %loop
done:
  ret void
}
