; RUN: mark-uniform

define ptx_kernel void @kinds(i1 %parameter) {
  br i1 %parameter, label %second, label %done ; CHECK: br i1 %parameter{{.*}}!warpcc.uniform
second:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = icmp eq i32 %tid, 0
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %mine)
  br i1 %any, label %third, label %done        ; CHECK: br i1 %any{{.*}}!warpcc.uniform
third:
  br i1 %mine, label %fourth, label %done, !warpcc.uniform !0 ; CHECK: br i1 %mine{{.*%done$}}
fourth:
  br label %done
done:
  ret void
}

!0 = !{}
