; RUN: cvp -pass-remarks=correlated

; CHECK: remark: `inside` is always true
; CHECK-NEXT: remark: `none` is always 0
; CHECK-NEXT: remark: `warp` is unsigned, because neither side can be negative
; CHECK-NEXT: remark: `row` is done in 32 bits, because both sides fit
; CHECK-NOT: remark
define ptx_kernel void @kernel(i32 %any) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %inside = icmp ult i32 %tid, 1024
  %none = lshr i32 %tid, 10
  %warp = sdiv i32 %tid, 32
  %wide = zext i32 %any to i64
  %row = udiv i64 %wide, 3
  %signed = sdiv i32 %any, 32
  ret void
}
