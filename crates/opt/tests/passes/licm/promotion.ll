; RUN: licm
define void @accumulates(ptr addrspace(1) %sum, i32 %n) {
entry:
  ; CHECK: load i32
  ; CHECK: loop:
  ; CHECK-NOT: ptr
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr addrspace(1) %sum, align 4
  %new = add i32 %old, %i
  store i32 %new, ptr addrspace(1) %sum, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK: done:
  ; CHECK: store i32 %new
  ret void
}

; GPU rule 1: the other threads see each sum at the barrier.
define void @barrier(ptr addrspace(3) %sum, i32 %n) {
entry:
  ; CHECK: loop:
  ; CHECK: store
  ; CHECK: done:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr addrspace(3) %sum, align 4
  %new = add i32 %old, %i
  store i32 %new, ptr addrspace(3) %sum, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

; GPU rule 5: a thread that never stores, or never loads, must not start to.
define void @conditional(ptr addrspace(1) %sum, i32 %n, i1 %mine) {
entry:
  ; CHECK-NOT: load
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %mine, label %update, label %latch
update:
  ; CHECK: update:
  ; CHECK: store
  %old = load i32, ptr addrspace(1) %sum, align 4
  %new = add i32 %old, %i
  store i32 %new, ptr addrspace(1) %sum, align 4
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ; CHECK: done:
  ; CHECK-NOT: store
  ret void
}
