; RUN: nvvm-reflect -arch=sm_80
; RUN: -O0 -arch=sm_80
@arch = internal addrspace(1) constant [12 x i8] c"__CUDA_ARCH\00"
@other = internal addrspace(1) constant [6 x i8] c"OTHER\00"
declare i32 @__nvvm_reflect(ptr)

define i32 @by_generation() {
entry:
  %arch = call i32 @llvm.nvvm.reflect(ptr addrspacecast (ptr addrspace(1) @arch to ptr))
  %is_hopper = icmp sge i32 %arch, 900
  br i1 %is_hopper, label %new, label %old
new:
  ret i32 -1                   ; CHECK-NOT: ret i32 -1
old:
  ret i32 %arch                ; CHECK: ret i32 800
}

define i32 @unknown_question() {
  %answer = call i32 @__nvvm_reflect(ptr addrspacecast (ptr addrspace(1) @other to ptr))
  ret i32 %answer              ; CHECK: ret i32 0
}
