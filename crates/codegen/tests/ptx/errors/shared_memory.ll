; RUN: sm_90
; Each array would fit alone.
; CHECK: error in both: the kernel uses 60000 bytes of static shared memory, and the limit is 49152
@first = internal addrspace(3) global [30000 x i8] undef, align 4
@second = internal addrspace(3) global [30000 x i8] undef, align 4

define void @helper() {
  store i8 0, ptr addrspace(3) @second
  ret void
}

define ptx_kernel void @one() {
  call void @helper()
  ret void
}

define ptx_kernel void @both() {
  store i8 0, ptr addrspace(3) @first
  call void @helper()
  ret void
}
