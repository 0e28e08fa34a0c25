; RUN: load-store-vectorizer

define void @types_differ(ptr addrspace(1) %p, float %x, i32 %y) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  store float %x, ptr addrspace(1) %p, align 8 ; CHECK: bitcast float %x to i32
  store i32 %y, ptr addrspace(1) %next ; CHECK: store <2 x i32>
  ret void
}

define void @same_place_again(ptr addrspace(1) %p) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  store i32 1, ptr addrspace(1) %p, align 8 ; CHECK: store i32 1, ptr addrspace(1) %p, align 8
  store i32 2, ptr addrspace(1) %p, align 8
  store i32 3, ptr addrspace(1) %next ; CHECK: store <2 x i32>
  ret void
}

define void @out_of_lane(ptr addrspace(1) %p) {
  %overlapping = getelementptr i8, ptr addrspace(1) %p, i64 2
  %x = load i32, ptr addrspace(1) %p, align 8 ; CHECK: %x = load i32, ptr addrspace(1) %p, align 8
  %y = load i32, ptr addrspace(1) %overlapping, align 2 ; CHECK: %y = load i32, ptr addrspace(1) %overlapping, align 2
  ret void
}

define void @parameters_are_read_in_place(ptr addrspace(101) %p) {
  %next = getelementptr i8, ptr addrspace(101) %p, i64 4
  %x = load i32, ptr addrspace(101) %p, align 8 ; CHECK: %x = load i32, ptr addrspace(101) %p, align 8
  %y = load i32, ptr addrspace(101) %next ; CHECK: %y = load i32, ptr addrspace(101) %next
  ret void
}

define void @rule_1_barrier(ptr addrspace(3) noalias %p) {
  %next = getelementptr i8, ptr addrspace(3) %p, i64 4
  %x = load i32, ptr addrspace(3) %p, align 8 ; CHECK: %x = load i32, ptr addrspace(3) %p, align 8
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %y = load i32, ptr addrspace(3) %next ; CHECK: %y = load i32, ptr addrspace(3) %next
  store i32 %y, ptr addrspace(3) %p, align 8 ; CHECK: store i32 %y, ptr addrspace(3) %p, align 8
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %x, ptr addrspace(3) %next ; CHECK: store i32 %x, ptr addrspace(3) %next
  ret void
}

declare void @may_exit() nosync memory(none)
define void @rule_5_thread_may_exit_between(ptr addrspace(1) %p) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  store i32 1, ptr addrspace(1) %p, align 8 ; CHECK: store i32 1, ptr addrspace(1) %p, align 8
  call void @may_exit()
  store i32 2, ptr addrspace(1) %next ; CHECK: store i32 2, ptr addrspace(1) %next
  ret void
}
