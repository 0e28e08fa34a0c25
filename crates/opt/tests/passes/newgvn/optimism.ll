; RUN: newgvn -newgvn-verify

define i32 @twin_counters(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %i.next = add nsw i32 %i, 1 ; CHECK: %i.next = add i32 %i, 1
  %j.next = add i32 %j, 1     ; CHECK-NOT: %j
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %j                  ; CHECK: ret i32 %i
}

define i32 @counters_that_part_late(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %step = phi i32 [ 1, %entry ], [ %later, %loop ]
  %later = phi i32 [ 1, %entry ], [ 2, %loop ]
  %i.next = add i32 %i, 1
  %j.next = add i32 %j, %step
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %j                  ; CHECK: ret i32 %j
}

define i32 @edge_that_is_never_taken(i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %changed = icmp ne i32 %x, 1
  br i1 %changed, label %never, label %latch
never:
  br label %latch
latch:
  %y = phi i32 [ 2, %never ], [ %x, %loop ]
  br i1 %more, label %loop, label %done
done:
  ret i32 %y                  ; CHECK: ret i32 1
}

define i32 @memory_phi(ptr %p, i1 %more) {
entry:
  store i32 7, ptr %p         ; CHECK: store i32 7
  br label %loop
loop:
  %held = load i32, ptr %p
  store i32 %held, ptr %p     ; CHECK-NOT: store
  br i1 %more, label %loop, label %done
done:
  ret i32 %held               ; CHECK: ret i32 7
}

define void @rule_1_store_after_a_barrier_is_not_redundant(ptr %p) {
  %held = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %held, ptr %p     ; CHECK: store i32 %held
  ret void
}
