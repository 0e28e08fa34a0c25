; RUN: globalopt

; CHECK: @read_only = internal addrspace(1) constant
; CHECK: @pointed_to = internal addrspace(1) global
; CHECK: @handed_on = internal addrspace(1) global
@read_only = internal addrspace(1) global i32 5
@pointed_to = internal addrspace(1) global i32 5
@handed_on = internal addrspace(1) global i32 5
@pointer = addrspace(1) global ptr addrspacecast (ptr addrspace(1) @pointed_to to ptr)
@only_filled = internal addrspace(3) global [8 x i32] undef
@copied_out = internal addrspace(3) global [8 x i32] undef
@one_of_two = internal addrspace(3) global i32 undef

define ptx_kernel void @kernel(ptr %out, i1 %c, ptr addrspace(3) %other) {
  %v = load i32, ptr addrspace(1) @read_only
  store ptr addrspace(1) @handed_on, ptr %out ; CHECK: store ptr addrspace(1) @handed_on, ptr %out
  call void @llvm.memset.p3.i64(ptr addrspace(3) @only_filled, i8 0, i64 32, i1 false) ; CHECK-NOT: @only_filled
  call void @llvm.memset.p3.i64(ptr addrspace(3) @copied_out, i8 0, i64 32, i1 false) ; CHECK: memset
  call void @llvm.memcpy.p0.p3.i64(ptr %out, ptr addrspace(3) @copied_out, i64 32, i1 false) ; CHECK: memcpy
  %either = select i1 %c, ptr addrspace(3) @one_of_two, ptr addrspace(3) %other
  store i32 %v, ptr addrspace(3) %either ; CHECK: store i32 %v, ptr addrspace(3) %either
  ret void
}
