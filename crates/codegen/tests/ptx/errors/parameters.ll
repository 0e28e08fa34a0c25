; RUN: sm_61
; CHECK: error in large: the kernel's parameters take 4104 bytes, and the limit is 4096
define ptx_kernel void @large(i8 %first, ptr byval([4096 x i8]) align 8 %rest) {
  ret void
}
