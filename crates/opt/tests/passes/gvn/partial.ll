; RUN: gvn

define i32 @arithmetic(i1 %c, i32 %x, i32 %y, i32 %z) {
  br i1 %c, label %has, label %lacks
has:
  %a = mul nsw i32 %x, %z     ; CHECK: %a = mul i32 %x, %z
  call void @use(i32 %a)
  br label %join
lacks:                        ; CHECK: lacks:
  br label %join              ; CHECK-NEXT: mul i32 %y, %z
join:
  %either = phi i32 [ %x, %has ], [ %y, %lacks ]
  %b = mul i32 %either, %z    ; CHECK: %b = phi i32 [ %a, %has ]
  ret i32 %b
}

define i32 @division_may_fault(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %has, label %lacks
has:
  %a = udiv i32 %x, %y
  call void @use(i32 %a)
  br label %join
lacks:
  br label %join
join:
  call void @use(i32 0)
  %b = udiv i32 %x, %y        ; CHECK: %b = udiv
  ret i32 %b
}

define i32 @stored_on_both_paths(i1 %c, ptr %p) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  store i32 2, ptr %p
  br label %join
join:
  %a = load i32, ptr %p       ; CHECK: %a = phi i32 [ 1, %left ], [ 2, %right ]
  ret i32 %a
}

define void @accumulator(ptr %sum, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0   ; CHECK: br i1 %any
  br i1 %any, label %loop, label %done ; CHECK: load i32, ptr %sum
loop:                         ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %sum   ; CHECK-NOT: load
  %new = add i32 %old, %i
  store i32 %new, ptr %sum    ; CHECK: store i32 %new
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @rule_1_barrier_in_the_loop(ptr %sum) {
entry:
  store i32 0, ptr %sum
  br label %loop
loop:                         ; CHECK: loop:
  %old = load i32, ptr %sum   ; CHECK-NEXT: %old = load
  %new = add i32 %old, 1
  store i32 %new, ptr %sum
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %loop
}

define i32 @rule_5_load_is_not_certain(i1 %c, ptr noalias %p) {
  br i1 %c, label %has, label %lacks
has:
  store i32 1, ptr %p
  br label %join
lacks:
  br label %join
join:
  call void @may_exit()       ; CHECK: @may_exit
  %a = load i32, ptr %p       ; CHECK-NEXT: %a = load
  ret i32 %a
}

declare void @use(i32)
declare void @may_exit() nosync memory(none)

; GPU rule 2: the shuffle after the join has other partners than the one in the arm.
define i32 @rule_2_shuffle_is_not_moved(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %early = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %x, i32 1, i32 31)
  store i32 %early, ptr %p
  br label %join
right:
  br label %join
join:
  ; CHECK: join:
  ; CHECK-NEXT: %late = call
  %late = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %x, i32 1, i32 31)
  ret i32 %late
}
