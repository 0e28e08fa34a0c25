; RUN: inline
; The promise covers the callee's accesses, and ends with the call.
define internal void @copy(ptr noalias %to, ptr noalias %from) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

define void @caller(ptr %a, ptr %b) {
  ; CHECK: load i32, ptr %b, align 4, !alias.scope {{.*}} !noalias
  ; CHECK: store i32 %v, ptr %a, align 4, !alias.scope {{.*}} !noalias
  call void @copy(ptr %a, ptr %b)
  store i32 1, ptr %b          ; CHECK: store i32 1, ptr %b, align 4{{$}}
  ret void
}

; A pointer that is read back from memory may be the restricted one.
define internal void @leaks(ptr noalias %p, ptr %slot) {
  store ptr %p, ptr %slot
  %again = load ptr, ptr %slot
  store i32 2, ptr %again
  ret void
}

define void @calls_leaks(ptr %a, ptr %b) {
  call void @leaks(ptr %a, ptr %b) ; CHECK: store i32 2, ptr %again, align 4{{$}}
  ret void
}
