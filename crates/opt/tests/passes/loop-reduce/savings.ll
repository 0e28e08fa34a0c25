; RUN: loop-reduce

; One wide multiply-add makes this address, so a pointer would save nothing.
define void @plain_index(ptr addrspace(1) %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds float, ptr addrspace(1) %a, i32 %i ; CHECK-NOT: phi ptr
  store float 0.0, ptr addrspace(1) %element ; CHECK: store float 0.0, ptr addrspace(1) %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @unrolled_loop(ptr addrspace(1) %a, i32 %n) {
  ; CHECK: phi ptr
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds float, ptr addrspace(1) %a, i32 %i
  store float 0.0, ptr addrspace(1) %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !warpcc.loop !0
done:
  ret void
}

!0 = !{!"warpcc.loop.unroll.done"}
