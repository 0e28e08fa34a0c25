; RUN: postpone
; The product passes a load, but no load passes the store.
define void @arithmetic_waits(ptr %a, ptr %b) {
  %x = load float, ptr %a, align 4    ; CHECK: %x = load
  %square = fmul float %x, %x         ; CHECK-NEXT: %y = load
  %y = load float, ptr %b, align 4    ; CHECK-NEXT: store float 0
  store float 0.0, ptr %b, align 4    ; CHECK-NEXT: %square = fmul
  %sum = fadd float %square, %y       ; CHECK-NEXT: %sum = fadd
  store float %sum, ptr %a, align 4   ; CHECK-NEXT: store float %sum
  ret void
}
