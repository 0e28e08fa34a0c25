; RUN: dse

declare void @observe(ptr)

define void @element_of_an_array_that_ends(i64 %i) {
  %ends = alloca [4 x i32]
  %goes_on = alloca [4 x i32]
  call void @observe(ptr %ends)
  %p = getelementptr i32, ptr %ends, i64 %i
  %q = getelementptr i32, ptr %goes_on, i64 %i
  store i32 1, ptr %p ; CHECK-NOT: store i32 1
  store i32 2, ptr %q ; CHECK: store i32 2, ptr %q
  call void @llvm.lifetime.end.p0(ptr %ends)
  call void @observe(ptr %goes_on)
  ret void
}
