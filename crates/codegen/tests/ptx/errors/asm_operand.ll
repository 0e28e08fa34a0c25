; RUN: sm_75
; CHECK: error in f: in inline assembly: the operand for "n" is not a constant
define void @f(i32 %n) {
  call void asm sideeffect "bar.sync $0;", "n"(i32 %n)
  ret void
}
