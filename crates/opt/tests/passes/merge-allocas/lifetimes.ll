; RUN: merge-allocas -pass-remarks-missed=merge
declare void @use(ptr)

define void @one_after_the_other() {
  %small = alloca [16 x i8], align 16
  %large = alloca [64 x i8], align 4 ; CHECK: alloca [64 x i8], align 16
  ; CHECK-NOT: alloca
  call void @llvm.lifetime.start.p0(ptr %small)
  call void @use(ptr %small)
  call void @llvm.lifetime.end.p0(ptr %small)
  call void @llvm.lifetime.start.p0(ptr %large)
  call void @use(ptr %large)
  call void @llvm.lifetime.end.p0(ptr %large)
  ret void
}

define void @nested() {
  %outer = alloca [16 x i8]    ; CHECK: alloca
  %inner = alloca [16 x i8]    ; CHECK: alloca
  call void @llvm.lifetime.start.p0(ptr %outer)
  call void @use(ptr %outer)
  call void @llvm.lifetime.start.p0(ptr %inner)
  call void @use(ptr %inner)
  call void @llvm.lifetime.end.p0(ptr %inner)
  call void @llvm.lifetime.end.p0(ptr %outer)
  ret void
}
; CHECK: missed: `outer` stays in local memory, because its address is handed on
