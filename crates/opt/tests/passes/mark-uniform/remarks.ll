; RUN: mark-uniform -pass-remarks-analysis=uniform
; CHECK: analysis: all threads of a block agree about `parameter`
; CHECK-NEXT: analysis: all threads of a warp agree about `any`
; CHECK-NEXT: analysis: the threads of a warp may disagree about `mine`
define ptx_kernel void @kinds(i1 %parameter) {
  br i1 %parameter, label %second, label %done
second:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = icmp eq i32 %tid, 0
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %mine)
  br i1 %any, label %third, label %done
third:
  br i1 %mine, label %fourth, label %done
fourth:
  br label %done
done:
  ret void
}
