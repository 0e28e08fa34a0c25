; RUN: function-attrs,dce
; An unused call goes if it does nothing that anyone can see.
define i32 @pure(i32 %x, i64 %i) {
  %own = alloca [4 x i32]
  %element = getelementptr i32, ptr %own, i64 %i
  store i32 %x, ptr %element
  %v = load i32, ptr %own
  ret i32 %v
}

define void @waits() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @reaches_a_barrier() {
  call void @waits()
  ret void
}

define void @endless() {
  call void @endless()
  ret void
}

; CHECK: @copy(ptr captures(none) %to, ptr readonly captures(none) %from, ptr %kept)
define void @copy(ptr %to, ptr %from, ptr %kept) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  store ptr %kept, ptr %to
  ret void
}

define ptx_kernel void @kernel(ptr %p) {
  %unused = call i32 @pure(i32 1, i64 0) ; CHECK-NOT: @pure
  call void @reaches_a_barrier() ; CHECK: @reaches_a_barrier
  call void @endless()           ; CHECK: @endless
  call void @copy(ptr %p, ptr %p, ptr %p) ; CHECK: @copy
  ret void
}
