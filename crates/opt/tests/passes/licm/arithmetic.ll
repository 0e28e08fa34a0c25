; RUN: licm

declare void @may_exit() nosync memory(none)

define void @division_that_always_runs(i32 %x, i32 %n) {
  ; CHECK: sdiv
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %quotient = sdiv i32 %x, %n
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @rule_5_thread_may_exit_first(i32 %x, i32 %n, ptr noalias %in, ptr noalias %sum) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @may_exit()
  %quotient = sdiv i32 %x, %n ; CHECK: %quotient = sdiv i32 %x, %n
  %v = load i32, ptr %in ; CHECK: %v = load i32, ptr %in
  store i32 %i, ptr %sum ; CHECK: store i32 %i, ptr %sum
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK-NOT: store
  ret void
}

define void @own_memory_may_get_a_new_store(i1 %c, i32 %n) {
entry:
  %own = alloca i32
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %update, label %latch
update:
  store i32 %i, ptr %own ; CHECK-NOT: store
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK: done:
  ; CHECK: store i32
  ret void
}

define void @rule_4_another_access_may_alias(ptr %sum, ptr %other, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %sum ; CHECK: store i32 %i, ptr %sum
  %element = getelementptr i32, ptr %other, i32 %i
  %seen = load i32, ptr %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK-NOT: store
  ret void
}

define void @two_types_in_one_place(ptr %sum, i32 %n) {
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load float, ptr %sum ; CHECK: %old = load float, ptr %sum
  store i32 %i, ptr %sum ; CHECK: store i32 %i, ptr %sum
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
