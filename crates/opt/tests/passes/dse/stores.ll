; RUN: dse

define ptx_kernel void @overwritten_but_the_host_reads_the_last(ptr %p) {
  store i32 1, ptr %p         ; CHECK-NOT: store i32 1
  store i64 2, ptr %p         ; CHECK: store i64 2
  ret void
}

define void @only_partly_overwritten(ptr %p) {
  store i32 1, ptr %p         ; CHECK: store i32 1
  store i16 2, ptr %p
  ret void
}

define void @overwritten_on_both_paths(i1 %c, ptr %p, ptr noalias %q) {
  store i32 1, ptr %p         ; CHECK-NOT: store i32 1
  store i32 9, ptr %q         ; CHECK: store i32 9
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %p
  store i32 8, ptr %q
  ret void
right:
  store i32 3, ptr %p
  ret void
}

define i32 @variable_ends(i64 %i) {
  %array = alloca [4 x i32]
  %p = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %p         ; CHECK: store i32 1
  %read = load i32, ptr %array
  store i32 2, ptr %p         ; CHECK-NOT: store
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 %read
}

define void @read_in_the_next_iteration(i1 %more, ptr %out) {
entry:
  %own = alloca i32
  br label %loop
loop:
  %old = load i32, ptr %own
  store volatile i32 %old, ptr %out
  store i32 1, ptr %own       ; CHECK: store i32 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @rule_1_barrier(ptr addrspace(3) noalias %p) {
  store i32 1, ptr addrspace(3) %p ; CHECK: store i32 1
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 2, ptr addrspace(3) %p
  ret void
}

define i32 @rule_4_may_alias_load(ptr addrspace(3) %p, ptr %any, ptr addrspace(1) %global) {
  store i32 1, ptr addrspace(3) %p ; CHECK: store i32 1
  %a = load i32, ptr %any
  store i32 2, ptr addrspace(3) %p ; CHECK-NOT: store i32 2
  %b = load i32, ptr addrspace(1) %global
  store i32 3, ptr addrspace(3) %p
  ret i32 %a
}

define void @rule_5_volatile_and_atomic(ptr %p) {
  store volatile i32 1, ptr %p                   ; CHECK: store volatile i32 1
  store atomic i32 2, ptr %p monotonic, align 4  ; CHECK: store atomic i32 2
  store i32 3, ptr %p
  ret void
}

define i32 @struct_argument_is_read_by_the_call() {
  %own = alloca i32
  store i32 1, ptr %own       ; CHECK: store i32 1
  %a = call i32 @by_value(ptr byval(i32) %own)
  ret i32 %a
}

declare i32 @by_value(ptr byval(i32)) nosync willreturn memory(none)
