; RUN: licm -pass-remarks=licm -pass-remarks-missed=licm

; CHECK: remark: `scale` is loaded once, before the loop
; CHECK-NEXT: missed: `seen` is loaded in every iteration, because of the barrier (GPU rule 1
; CHECK-NEXT: remark: {{.*}} stays in a register during the loop
; CHECK-NEXT: missed: {{.*}} is stored in every iteration, because of the barrier (GPU rule 1
define void @loop(ptr addrspace(4) %constant, ptr addrspace(3) %tile, ptr addrspace(5) %own, ptr addrspace(1) %sum, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scale = load i32, ptr addrspace(4) %constant
  %seen = load i32, ptr addrspace(3) %tile
  store i32 %i, ptr addrspace(5) %own
  store i32 %i, ptr addrspace(1) %sum
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
