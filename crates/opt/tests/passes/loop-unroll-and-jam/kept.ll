; RUN: loop-unroll-and-jam

define ptx_kernel void @nothing_in_the_way(i32 %n) {
  ; CHECK: remainder:
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %k = phi i32 [ 0, %loop ], [ %k.next, %inner ]
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, 100
  br i1 %again, label %inner, label %after
after:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @rules_1_and_3_barrier(i32 %n) {
  ; CHECK-NOT: remainder
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %k = phi i32 [ 0, %loop ], [ %k.next, %inner ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, 100
  br i1 %again, label %inner, label %after
after:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @rule_5_volatile(ptr %p, i32 %n) {
  ; CHECK-NOT: remainder
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %k = phi i32 [ 0, %loop ], [ %k.next, %inner ]
  %seen = load volatile i32, ptr %p
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, 100
  br i1 %again, label %inner, label %after
after:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @triangle(i32 %n) {
  ; CHECK-NOT: remainder
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %after ]
  br label %inner
inner:
  %k = phi i32 [ 0, %loop ], [ %k.next, %inner ]
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, %i
  br i1 %again, label %inner, label %after
after:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @sum_is_carried_on(i32 %n) {
  ; CHECK-NOT: remainder
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %after ]
  %total = phi i32 [ 0, %entry ], [ %added, %after ]
  br label %inner
inner:
  %k = phi i32 [ 0, %loop ], [ %k.next, %inner ]
  %sum = phi i32 [ %total, %loop ], [ %added, %inner ]
  %added = add i32 %sum, %k
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, 100
  br i1 %again, label %inner, label %after
after:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %added
}
