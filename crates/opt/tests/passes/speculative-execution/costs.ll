; RUN: speculative-execution

define void @cheap(i1 %c, float %x, ptr %p) {
entry:
  br i1 %c, label %join, label %then ; CHECK: @llvm.ctpop
then: ; CHECK-NEXT: br i1 %c
  %size = call float @llvm.fabs.f32(float %x)
  %bits = bitcast float %size to i32
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %sum = add i32 %bits, %tid
  %count = call i32 @llvm.ctpop.i32(i32 %sum)
  %root = call float @llvm.sqrt.f32(float %x) ; CHECK: %root = call float @llvm.sqrt.f32(float %x)
  %ratio = fdiv float %x, 3.0 ; CHECK: %ratio = fdiv float %x, 3.0
  store i32 %count, ptr %p
  br label %join
join:
  ret void
}

define void @too_much(i1 %c, double %x, ptr %p) {
entry: ; CHECK: entry:
  br i1 %c, label %then, label %join ; CHECK-NEXT: br i1 %c, label %then, label %join
then:
  %a = fmul double %x, %x
  %b = fmul double %a, %a
  %d = fmul double %b, %b
  %e = fmul double %d, %d
  store double %e, ptr %p
  br label %join
join:
  ret void
}

define void @with_an_else(i1 %c, i32 %x, ptr %p) {
entry: ; CHECK: entry:
  br i1 %c, label %then, label %else ; CHECK-NEXT: br i1 %c, label %then, label %else
then:
  %square = mul i32 %x, %x
  store i32 %square, ptr %p
  br label %join
else:
  store i32 0, ptr %p
  br label %join
join:
  ret void
}
