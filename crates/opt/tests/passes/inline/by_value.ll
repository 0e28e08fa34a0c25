; RUN: inline
; The callee writes its own copy, which lives for as long as the call did.
define internal void @clear(ptr byval([8 x i8]) align 4 %copy) {
  store i32 0, ptr %copy
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @caller(ptr %original) {
  ; CHECK: %0 = alloca [8 x i8], align 4
  ; CHECK-NEXT: lifetime.start
  ; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 %0, ptr align 4 %original, i64 8
  ; CHECK-NEXT: store i32 0, ptr %0
  ; CHECK-NEXT: barrier
  ; CHECK-NEXT: lifetime.end
  call void @clear(ptr byval([8 x i8]) align 4 %original)
  ret void
}
