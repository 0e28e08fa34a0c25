; RUN: licm
define void @hoists(ptr addrspace(1) %in, ptr addrspace(3) %out, i32 %n) {
entry:
  ; CHECK: mul i32 %n, %n
  ; CHECK: load i32
  ; CHECK: loop:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %n, %n
  %x = load i32, ptr addrspace(1) %in, align 4
  %sum = add i32 %x, %i
  store volatile i32 %sum, ptr addrspace(3) %out, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

; GPU rule 1: another thread may write it between two barriers.
define void @barrier(ptr addrspace(3) %in, i32 %n) {
entry:
  ; CHECK-NOT: load
  ; CHECK: loop:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr addrspace(3) %in, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

; GPU rule 4: two global pointers may alias.
define void @aliased(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  ; CHECK-NOT: load
  ; CHECK: loop:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr addrspace(1) %in, align 4
  store i32 %i, ptr addrspace(1) %out, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

; GPU rules 2 and 5: shuffles and volatile loads stay.
define void @convergent(ptr addrspace(1) %flag, i32 %n) {
entry:
  ; CHECK: entry:
  ; CHECK-NEXT: br label %loop
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr addrspace(1) %flag, align 4
  %y = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %n, i32 0, i32 31)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:

  ret void
}

; GPU rule 5: what may fault stays under its guard. A load inside a known variable cannot.
@table = addrspace(3) global [4 x i32] undef, align 4

define void @guarded(ptr addrspace(1) %in, i1 %is_valid, i32 %n) {
entry:
  ; CHECK: %known = load
  ; CHECK: read:
  ; CHECK-NEXT: %unknown = load
  ; CHECK-NEXT: sdiv
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %is_valid, label %read, label %latch
read:
  %known = load i32, ptr addrspace(3) @table, align 4
  %unknown = load i32, ptr addrspace(1) %in, align 4
  %quotient = sdiv i32 100, %n
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
