; RUN: -O3 -debug-pass=Structure
; Loop passes come before the preparation for the back end, and never after it.
; CHECK: licm
; CHECK: codegenprepare
; CHECK-NOT: licm
; CHECK-NOT: loop-
define void @empty() {
  ret void
}
