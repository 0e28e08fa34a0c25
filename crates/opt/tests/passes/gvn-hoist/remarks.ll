; RUN: gvn-hoist -pass-remarks=hoist -pass-remarks-missed=hoist

; CHECK: remark: {{.*}} is computed once, before the branch
; CHECK: missed: {{.*}} stays in each arm of the branch, because other threads would take part in it
; CHECK-NEXT: note: GPU rule 2
define void @arms(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right
left:
  %square = mul i32 %x, %x
  %lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
  ret void
right:
  %twin = mul i32 %x, %x
  %other_lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
  ret void
}
