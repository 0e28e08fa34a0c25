; RUN: print<dominators>,print<post-dominators>,print<frontiers>,print<loops>,print<aliases>,print<memory-ssa>,print<ranges>,print<known-bits>,print<liveness>,print<pressure>,print<call-graph>
; CHECK: %loop immediately dominates [%done]
; CHECK: %entry must lead to %loop
; CHECK: %loop: [%loop]
; CHECK: loop %loop at depth 1: blocks [%loop], latches [%loop], exits [%done]
; CHECK: %x = load {{.*}}; global, may overlap [], read-only
; CHECK: %y = load {{.*}}; global, may overlap [%out]
; CHECK: %x = load {{.*}}; read(m.loop), unchanged since m0
; CHECK: store {{.*}}; m1 = write(m.loop)
; CHECK: m.loop = phi(m0, m1)
; CHECK: %i = phi {{.*}}; [0, 9]
; CHECK: %offset = {{.*}}; 00000000000000000000??????????00
; CHECK: %loop: in [%in, %out, %offset], out [%in, %out, %offset, %next]
; CHECK: peak of 4 registers: [%offset, %i, %x]
; CHECK: @kernel calls []

define ptx_kernel void @kernel(ptr noalias %in, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %offset = shl i32 %tid, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load double, ptr %in
  store double %x, ptr %out
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  %y = load i32, ptr %out
  %sum = add i32 %y, %offset
  ret void
}
