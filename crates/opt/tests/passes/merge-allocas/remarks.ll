; RUN: merge-allocas -pass-remarks-missed=merge

; CHECK: missed: `indexed` stays in local memory, because its index is not a constant
; CHECK-NEXT: missed: `watched` stays in local memory, because it is volatile
; CHECK-NEXT: missed: `chosen` stays in local memory, because a pointer may lead to it or elsewhere
; CHECK-NOT: missed
define void @variables(i64 %i, i1 %c, ptr %other) {
  %indexed = alloca [4 x i32]
  %watched = alloca i32
  %chosen = alloca i32
  %free = alloca i32
  %element = getelementptr i32, ptr %indexed, i64 %i
  store volatile i32 0, ptr %watched
  %either = select i1 %c, ptr %chosen, ptr %other
  store i32 0, ptr %free
  ret void
}
