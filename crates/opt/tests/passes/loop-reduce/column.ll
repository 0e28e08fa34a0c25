; RUN: loop-reduce -loop-reduce-min-saving=0
define void @column(ptr addrspace(1) %a, i32 %n, i32 %j) {
entry:
  ; CHECK: loop:
  ; CHECK-NEXT: phi ptr addrspace(1)
  ; CHECK-NOT: mul
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %i, %n
  %index = add nsw i32 %row, %j
  %wide = sext i32 %index to i64
  %bytes = shl nsw i64 %wide, 2
  %address = getelementptr inbounds i8, ptr addrspace(1) %a, i64 %bytes
  store i32 %i, ptr addrspace(1) %address, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

; The 32-bit index may wrap, and a 64-bit pointer would not.
define void @may_wrap(ptr addrspace(1) %a, i32 %n, i32 %j) {
entry:
  ; CHECK-NOT: phi ptr
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul  i32 %i, %n
  %index = add  i32 %row, %j
  %wide = sext i32 %index to i64
  %bytes = shl nsw i64 %wide, 2
  %address = getelementptr inbounds i8, ptr addrspace(1) %a, i64 %bytes
  store i32 %i, ptr addrspace(1) %address, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}
