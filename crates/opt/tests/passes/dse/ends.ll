; RUN: dse

declare void @may_exit() nosync memory(none)
declare void @observe(ptr)

define void @scope_ends(i1 %c) {
  %ends = alloca i32
  %goes_on = alloca i32
  call void @observe(ptr %ends)
  store i32 1, ptr %ends ; CHECK-NOT: store i32 1
  store i32 2, ptr %goes_on ; CHECK: store i32 2, ptr %goes_on
  call void @llvm.lifetime.end.p0(ptr %ends)
  call void @observe(ptr %goes_on)
  ret void
}

; The host sees what a thread stored before it left, but not in its local memory.
define void @thread_may_exit(ptr %p) {
  %own = alloca i32
  store i32 1, ptr %own ; CHECK-NOT: store i32 1
  store i32 2, ptr %p ; CHECK: store i32 2, ptr %p
  call void @may_exit()
  store i32 3, ptr %p
  ret void
}

define void @overwritten_after_a_join(i1 %c, ptr %p) {
  store i32 1, ptr %p ; CHECK-NOT: store i32 1
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  store i32 2, ptr %p ; CHECK: store i32 2, ptr %p
  ret void
}

define void @fills_and_copies(ptr %p, ptr noalias %from) {
  store i32 1, ptr %p ; CHECK-NOT: store
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false) ; CHECK-NOT: i8 0
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 16, i1 false) ; CHECK: memcpy
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 15, i1 false) ; CHECK: i8 1
  ret void
}

define void @rule_1_release(ptr noalias %data, ptr %flag) {
  store i32 1, ptr %data ; CHECK-NOT: store i32 1
  store i32 2, ptr %data ; CHECK: store i32 2, ptr %data
  store atomic i32 0, ptr %flag release, align 4
  store i32 3, ptr %data
  ret void
}
