; RUN: cvp,instcombine,cvp?,simplifycfg,cvp? -debug-pass=Details
; In a small function, only a change to blocks or edges makes a repeat promising.
; CHECK: ; running correlated-propagation on @f
; CHECK: ; running instcombine on @f
; CHECK-NEXT: changed: Instructions
; CHECK-NEXT: ; skipping correlated-propagation on @f
; CHECK-NEXT: ; running simplifycfg on @f
; CHECK-NEXT: changed: ControlFlow
; CHECK-NEXT: ; running correlated-propagation on @f
define i32 @f(i32 %x) {
  %twice = mul i32 %x, 2
  br label %next
next:
  ret i32 %twice
}
