; RUN: merge-allocas

declare void @use(ptr)

define void @in_different_arms(i1 %c) {
  %a = alloca [16 x i8] ; CHECK: alloca
  %b = alloca [16 x i8] ; CHECK-NOT: alloca
  br i1 %c, label %left, label %right
left:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  ret void
right:
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  ret void
}

define void @alive_round_the_loop(i1 %more) {
entry:
  %a = alloca [16 x i8] ; CHECK: alloca
  %b = alloca [16 x i8] ; CHECK: alloca
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  br i1 %more, label %loop, label %done
done:
  ret void
}
