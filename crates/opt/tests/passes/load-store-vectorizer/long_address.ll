; RUN: load-store-vectorizer
; The address is too long to take apart in full, as after many steps of an unrolled loop.
define float @long_address(ptr addrspace(1) %p0, i64 %step) {
  %p1 = getelementptr i8, ptr addrspace(1) %p0, i64 %step
  %p2 = getelementptr i8, ptr addrspace(1) %p1, i64 %step
  %p3 = getelementptr i8, ptr addrspace(1) %p2, i64 %step
  %p4 = getelementptr i8, ptr addrspace(1) %p3, i64 %step
  %p5 = getelementptr i8, ptr addrspace(1) %p4, i64 %step
  %p6 = getelementptr i8, ptr addrspace(1) %p5, i64 %step
  %p7 = getelementptr i8, ptr addrspace(1) %p6, i64 %step
  %p8 = getelementptr i8, ptr addrspace(1) %p7, i64 %step
  %p9 = getelementptr i8, ptr addrspace(1) %p8, i64 %step
  %p10 = getelementptr i8, ptr addrspace(1) %p9, i64 %step
  %p11 = getelementptr i8, ptr addrspace(1) %p10, i64 %step
  %p12 = getelementptr i8, ptr addrspace(1) %p11, i64 %step
  %p13 = getelementptr i8, ptr addrspace(1) %p12, i64 %step
  %x = load float, ptr addrspace(1) %p13, align 8   ; CHECK: load <2 x float>
  %beside = getelementptr i8, ptr addrspace(1) %p13, i64 4
  %y = load float, ptr addrspace(1) %beside, align 4   ; CHECK-NOT: load float
  %sum = fadd float %x, %y
  ret float %sum
}
