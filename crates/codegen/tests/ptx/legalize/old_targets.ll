; RUN: sm_50
; CHECK: .version 4.0
define half @no_half_arithmetic(half %a) {
  %twice = fadd half %a, %a      ; CHECK: cvt.f32.f16
  ret half %twice                ; CHECK: cvt.rn.f16.f32
}

define double @no_atomic_double(ptr %p) {
  %old = atomicrmw fadd ptr %p, double 1.0 syncscope("device") acquire   ; CHECK: atom.cas.b64
  ret double %old                                                        ; CHECK-NEXT: membar.gl
}
