; RUN: sm_80 --ptx-version=7.0
; CHECK: this code needs PTX 7.6 or later, but `--ptx-version` is 7.0
define ptx_kernel void @kernel(ptr %out, i32 %x) {
  %mask = call i32 asm "bmsk.clamp.b32 $0, $1, 4;", "=r,r"(i32 %x)
  store i32 %mask, ptr %out
  ret void
}
