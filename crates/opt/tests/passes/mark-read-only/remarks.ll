; RUN: mark-read-only -pass-remarks=read-only -pass-remarks-missed=read-only

; CHECK: remark: `a` is loaded through the read-only cache
; CHECK-NEXT: missed: `b` cannot use the read-only cache, because the kernel may write that memory
; CHECK-NOT: `generic`
define ptx_kernel void @kernel(ptr addrspace(1) noalias %in, ptr addrspace(1) %data, ptr noalias %not_yet_global) {
  %a = load i32, ptr addrspace(1) %in
  %b = load i32, ptr addrspace(1) %data
  %generic = load i32, ptr %not_yet_global ; CHECK: {{%generic = load .*align 4$}}
  store i32 %a, ptr addrspace(1) %data
  ret void
}
