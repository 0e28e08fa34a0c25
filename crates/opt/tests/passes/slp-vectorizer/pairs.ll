; RUN: load-store-vectorizer,slp-vectorizer
define void @same_operation(ptr addrspace(1) %p, half %scale) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 2
  %x = load half, ptr addrspace(1) %p, align 4        ; CHECK: load <2 x half>
  %y = load half, ptr addrspace(1) %next, align 2
  %sx = fmul half %x, %scale                          ; CHECK: fmul <2 x half>
  %sy = fmul half %y, %scale                          ; CHECK-NEXT: store <2 x half>
  store half %sx, ptr addrspace(1) %p, align 4
  store half %sy, ptr addrspace(1) %next, align 2
  ret void
}

; Packing three pairs of operands would cost more than the one operation saved.
define void @scattered_operands(ptr addrspace(1) %p, half %a, half %b, half %c) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 2
  %x = call half @llvm.fma.f16(half %a, half %b, half %c)   ; CHECK: call half @llvm.fma.f16
  %y = call half @llvm.fma.f16(half %b, half %c, half %a)   ; CHECK: call half @llvm.fma.f16
  store half %x, ptr addrspace(1) %p, align 4
  store half %y, ptr addrspace(1) %next, align 2
  ret void
}
