; RUN: simple-loop-unswitch -unswitch-threshold=6

define ptx_kernel void @small(ptr %p, i1 %c, i32 %n) {
  ; CHECK: freeze i1 %c
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %extra, label %latch
extra:
  store volatile i32 1, ptr %p
  br label %latch
latch:
  store volatile i32 2, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @large(ptr %p, i1 %c, i32 %n) {
  ; CHECK-NOT: freeze
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %extra, label %latch
extra:
  store volatile i32 1, ptr %p
  br label %latch
latch:
  store volatile i32 2, ptr %p
  store volatile i32 3, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
