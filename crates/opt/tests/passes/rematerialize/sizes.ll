; RUN: rematerialize

define ptx_kernel void @only_sizes_by_default(ptr %p, i1 %c) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x() ; CHECK: sreg.tid.x
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br i1 %c, label %then, label %done
then: ; CHECK: then:
  %sum = add i32 %tid, %size ; CHECK-NEXT: sreg.ntid.x
  store i32 %sum, ptr %p ; CHECK-NOT: sreg.tid.x
  br label %done
done:
  ret void
}
