; RUN: sm_90 --ptx-version=7.0
; CHECK: sm_90 needs PTX 7.8 or later, but `--ptx-version` is 7.0
define ptx_kernel void @kernel() {
  ret void
}
