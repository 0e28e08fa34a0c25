; RUN: sm_75 -lineinfo
; CHECK: .file 1 "a.cu"
define ptx_kernel void @located(ptr %p) {
  %x = load i32, ptr %p, !warpcc.location !1     ; CHECK: .loc 1 3 5
                                                 ; CHECK-NEXT: ld.param
  %y = add i32 %x, 1, !warpcc.location !1        ; CHECK: add.s32
  store i32 %y, ptr %p, !warpcc.location !2      ; CHECK-NEXT: .loc 1 4 2
  ret void                                       ; CHECK-NEXT: st.u32
}

!0 = !{!"a.cu"}
!1 = !{!0, i32 3, i32 5, i32 0}
!2 = !{!0, i32 4, i32 2, i32 0}
