; RUN: instcombine

; Once its phi is gone, the unreachable sum would use its own result.
define i32 @unreachable_cycle(i32 %x) {
entry:
  %unused = mul i32 %x, %x ; CHECK-NOT: mul
  %vote = call i32 @llvm.nvvm.activemask() ; CHECK: activemask
  ret i32 %x ; CHECK: ret i32 %x
never: ; CHECK-NOT: add
  %count = phi i32 [ %next, %never ]
  %next = add i32 %count, 1
  br label %never
}
