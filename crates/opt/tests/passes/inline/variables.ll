; RUN: inline
declare void @ints(i32, i32)

declare void @observe(ptr)

define internal void @unmarked() {
  %scratch = alloca i32
  call void @observe(ptr %scratch)
  ret void
}

define internal void @marked() {
  %scratch = alloca i32
  call void @llvm.lifetime.start.p0(ptr %scratch)
  call void @observe(ptr %scratch)
  call void @llvm.lifetime.end.p0(ptr %scratch)
  ret void
}

define void @variable_lives_as_long_as_the_call(i1 %more) {
entry:
  br label %loop ; CHECK: alloca
loop: ; CHECK: loop:
  ; CHECK-NEXT: lifetime.start
  ; CHECK-NEXT: @observe
  ; CHECK-NEXT: lifetime.end
  call void @unmarked()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @own_lifetime_is_not_repeated() {
  ; CHECK: lifetime.start
  ; CHECK-NEXT: @observe
  ; CHECK-NEXT: lifetime.end
  call void @marked()
  ret void ; CHECK-NEXT: ret void
}

define internal i32 @never_returns() {
  call void @llvm.trap()
  unreachable
}

define internal i32 @returns_once(i1 %c, i32 %x) {
  br i1 %c, label %fail, label %done
fail:
  call void @llvm.trap()
  unreachable
done:
  ret i32 %x
}

define void @results(i1 %c, i32 %x) {
  %one = call i32 @returns_once(i1 %c, i32 %x)
  %none = call i32 @never_returns()
  call void @ints(i32 %one, i32 %none) ; CHECK: @ints(i32 %x, i32 poison)
  ret void
}

define ptx_kernel void @kernel() {
  ret void
}

define void @kernel_is_never_inlined() {
  call void @kernel() ; CHECK: @kernel()
  ret void
}

define internal void @takes_an_int(i32 %x) {
  ret void
}

define void @pointer_of_another_signature() {
  %pointer = select i1 true, ptr @takes_an_int, ptr null
  call void @takes_an_int(i32 1) ; CHECK-NOT: (i32 1)
  call void %pointer(i64 2) ; CHECK: (i64 2)
  ret void
}
