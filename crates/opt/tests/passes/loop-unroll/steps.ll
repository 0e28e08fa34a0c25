; RUN: loop-unroll,simplifycfg
define float @grid_stride_sum(ptr addrspace(1) %a, i32 %step, i32 %n) {
entry:
  br label %loop                                     ; CHECK: remainder:
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more_sum, %loop ]
  %at = getelementptr float, ptr addrspace(1) %a, i32 %i
  %x = load float, ptr addrspace(1) %at, align 4
  %more_sum = fadd float %sum, %x
  %next = add nsw i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %more_sum
}

; Each load would still wait for the store before it.
define void @grid_stride_copy(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %step, i32 %n) {
entry:
  br label %loop                                     ; CHECK: load float
loop:                                                ; CHECK-NOT: load float
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(1) %a, i32 %i
  %x = load float, ptr addrspace(1) %from, align 4
  %to = getelementptr float, ptr addrspace(1) %b, i32 %i
  store float %x, ptr addrspace(1) %to, align 4
  %next = add nsw i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
