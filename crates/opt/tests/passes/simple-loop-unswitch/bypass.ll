; RUN: simple-loop-unswitch
; With no columns the rows add nothing, so the sum is what it started as.
define i32 @idle(i32 %n, i32 %m, i32 %start) {
entry:
  %any = icmp sgt i32 %m, 0
  ; CHECK: freeze i1 %any
  br label %rows
rows:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %sum = phi i32 [ %start, %entry ], [ %total, %latch ]
  br i1 %any, label %columns, label %latch
columns:
  %j = phi i32 [ 0, %rows ], [ %j1, %columns ]
  %part = phi i32 [ %sum, %rows ], [ %added, %columns ]
  %added = add i32 %part, %j
  %j1 = add nsw i32 %j, 1
  %again = icmp slt i32 %j1, %m
  br i1 %again, label %columns, label %latch
latch:
  %total = phi i32 [ %sum, %rows ], [ %added, %columns ]
  %i1 = add nsw i32 %i, 1
  %more = icmp slt i32 %i1, %n
  br i1 %more, label %rows, label %done
done:
  ; CHECK: [ %total, %latch ], [ %start, %entry ]
  ret i32 %total
}

; Here each row counts, even an empty one.
define i32 @busy(i32 %n, i32 %m, i32 %start) {
entry:
  %any = icmp sgt i32 %m, 0
  ; CHECK-NOT: freeze
  br label %rows
rows:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %sum = phi i32 [ %start, %entry ], [ %total, %latch ]
  br i1 %any, label %columns, label %latch
columns:
  %j = phi i32 [ 0, %rows ], [ %j1, %columns ]
  %j1 = add nsw i32 %j, 1
  %again = icmp slt i32 %j1, %m
  br i1 %again, label %columns, label %latch
latch:
  %row = phi i32 [ 1, %rows ], [ %j1, %columns ]
  %total = add i32 %sum, %row
  %i1 = add nsw i32 %i, 1
  %more = icmp slt i32 %i1, %n
  br i1 %more, label %rows, label %done
done:
  ret i32 %total
}

; GPU rules 1 and 2: a loop that still waits at a barrier is not idle.
define void @waits(ptr %p, i1 %has_work, i32 %n) {
entry:
  ; CHECK: entry:
  ; CHECK-NEXT: br label %loop
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %has_work, label %work, label %latch
work:
  store i32 %i, ptr %p
  br label %latch
latch:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
