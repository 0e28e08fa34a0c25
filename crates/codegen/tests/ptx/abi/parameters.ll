; RUN: sm_75 -maxrregcount=40
; CHECK: .extern .func (.param .b32 func_retval0) outside(
; CHECK-NEXT: .param .b32 outside_param_0,
; CHECK-NEXT: .param .align 4 .b8 outside_param_1[12]
; CHECK: .func (.param .align 8 .b8 func_retval0[16]) pair(
; CHECK: .visible .entry kernel(
; CHECK-NEXT: .param .u8 kernel_param_0,
; CHECK-NEXT: .param .align 16 .b8 kernel_param_1[16],
; CHECK-NEXT: .param .align 4 .b8 kernel_param_2[12]
; CHECK: .maxntid 256, 1, 1
; CHECK-NOT: .maxnreg
; CHECK: .entry written(
; CHECK: .maxnreg 40
declare signext i8 @outside(i16 signext, ptr byval([12 x i8]) align 4)

define internal { i8, double } @pair(double %x) {
  %first = insertvalue { i8, double } poison, i8 7, 0    ; CHECK: st.param.u8 [func_retval0], 7;
  %both = insertvalue { i8, double } %first, double %x, 1
  ret { i8, double } %both                               ; CHECK-NEXT: st.param.f64 [func_retval0+8]
}

define ptx_kernel void @kernel(i1 %flag, i128 %wide, ptr byval([12 x i8]) align 4 %record) "nvvm.maxntid"="256" {
  ; CHECK-NOT: .local
  %field = getelementptr i8, ptr %record, i64 8
  %short = load i16, ptr %field, align 4                 ; CHECK: ld.param.u16 {{.*}}[kernel_param_2+8]
  %result = call signext i8 @outside(i16 signext %short, ptr byval([12 x i8]) align 4 %record)   ; CHECK: cvt.s32.s16
  ret void                                               ; CHECK: call.uni ($result), outside, ($param0, $param1);
}

define internal ptx_kernel void @written(ptr byval([12 x i8]) align 4 %record, ptr %callee) {
  store i32 1, ptr %record                               ; CHECK: .local .align 4 .b8 __local_depot[12];
  call void %callee(ptr %record)                         ; CHECK: .callprototype _ (.param .b64 _);
  ret void
}
