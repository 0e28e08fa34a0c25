; RUN: inline-single-calls

define internal void @plain() {
  ret void
}

define internal void @asked_not_to() noinline {
  ret void
}

; What it promises must also cover what it inlines itself, so it waits for `inline`.
define internal void @restricted(ptr noalias %p) {
  ret void
}

define void @visible_outside() {
  ret void
}

define void @caller(ptr %p) {
  call void @plain() ; CHECK-NOT: @plain
  call void @asked_not_to() ; CHECK: call void @asked_not_to()
  call void @restricted(ptr %p) ; CHECK: call void @restricted(ptr %p)
  call void @visible_outside() ; CHECK: call void @visible_outside()
  ret void
}
