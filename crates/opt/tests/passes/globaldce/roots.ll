; RUN: globaldce
; CHECK-NOT: @unused
; CHECK: @for_the_host =
@unused_tile = internal addrspace(3) global [64 x i32] undef
@for_the_host = internal addrspace(1) externally_initialized global ptr @in_a_table

; CHECK-NOT: @unused
; CHECK: define internal void @in_a_table
define internal void @in_a_table() {
  ret void
}

define internal void @unused_cycle() {
  store i32 0, ptr addrspace(3) @unused_tile
  call void @unused_cycle()
  ret void
}

; CHECK-NOT: @unused
; CHECK: @private_kernel
define internal ptx_kernel void @private_kernel() {
  ret void
}
