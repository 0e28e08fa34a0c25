; RUN: inline

; A pointer out of memory is apart from a restricted one that was only compared.
define internal void @compares(ptr noalias %p, ptr %slot) {
  %is_null = icmp eq ptr %p, null
  %other = load ptr, ptr %slot
  store i32 1, ptr %other
  store volatile i32 2, ptr %p
  ret void
}

define void @caller(ptr %a, ptr %b) {
  ; CHECK: {{store i32 1, .*!noalias}}
  ; CHECK: {{store volatile i32 2, ptr %a, align 4$}}
  call void @compares(ptr %a, ptr %b)
  ret void
}
