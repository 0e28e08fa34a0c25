; RUN: argpromotion
define internal float @sum(ptr %pair) noinline {
  ; CHECK-NOT: load
  %x = load float, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  %y = load float, ptr %second
  %r = fadd float %x, %y
  ret float %r
}

; Another thread may write it before the barrier ends.
define internal float @after_a_barrier(ptr %p) noinline {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = load float, ptr %p      ; CHECK: load float, ptr %p
  ret float %x
}

; The pointer may be invalid when the flag is false.
define internal float @guarded(ptr %p, i1 %is_valid) noinline {
entry:
  br i1 %is_valid, label %read, label %skip
read:
  %x = load float, ptr %p      ; CHECK: load float, ptr %p
  ret float %x
skip:
  ret float 0.0
}

define ptx_kernel void @kernel(ptr %p, i1 %is_valid) {
  %a = call float @sum(ptr %p) ; CHECK: call float @sum(float %0, float %2)
  %b = call float @after_a_barrier(ptr %p)
  %c = call float @guarded(ptr %p, i1 %is_valid)
  ret void
}
