; RUN: dce -opt-bisect-limit=1
; CHECK: ; bisect: running pass (1) dce on @first
; CHECK: ; bisect: NOT running pass (2) dce on @second
define void @first(i32 %x) {
  %unused = add i32 %x, 1      ; CHECK-NOT: add
  ret void
}

define void @second(i32 %x) {
  %unused = add i32 %x, 1      ; CHECK: add
  ret void
}
