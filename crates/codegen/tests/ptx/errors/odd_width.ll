; RUN: sm_75
; CHECK: error in f: unsupported: a value of type `i24`
define i24 @f(ptr %p) {
  %x = load i24, ptr %p
  ret i24 %x
}
