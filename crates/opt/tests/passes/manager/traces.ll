; RUN: dce,dce,if-changed(sroa),instsimplify -debug-pass=Details -print-changed -print-before=instsimplify -stats -time-passes
; CHECK: dce {{ +}} # function
; CHECK: if-changed(
; CHECK: ; running dce on @f
; CHECK-NEXT: changed: Instructions; instructions: 1
; CHECK-NEXT: *** IR after dce on @f ***
; CHECK: ; skipping dce on @f
; CHECK-NOT: running sroa
; CHECK: *** IR before instsimplify on @f ***
; CHECK-NOT: IR after
; CHECK: 1  dce: instructions removed
; CHECK: 1  pass manager: analyses computed
; CHECK: 1  pass manager: passes skipped
; CHECK: ; time in passes:
define void @f(i32 %x) {
  %unused = add i32 %x, 1
  ret void
}
