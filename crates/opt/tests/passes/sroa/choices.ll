; RUN: sroa
define i32 @minimum(i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %less = icmp slt i32 %y, %x
  %p = select i1 %less, ptr %b, ptr %a
  %v = load i32, ptr %p        ; CHECK: select i1 %less, i32 %y, i32 %x
  ret i32 %v
}

; The other pointer may be invalid when it is not chosen.
define i32 @might_fault(i1 %c, ptr %other) {
  %a = alloca i32
  store i32 0, ptr %a
  %p = select i1 %c, ptr %other, ptr %a ; CHECK: select i1 %c, ptr %other, ptr %a
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @store_to_either(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  store i32 9, ptr %p
  %v = load i32, ptr %b        ; CHECK: select i1 %c, i32 2, i32 9
  ret i32 %v
}

; Storing the old value back to shared memory would race with other threads.
@flag = internal addrspace(3) global i32 undef
define void @no_new_store(i1 %c) {
  %a = alloca i32
  %p = select i1 %c, ptr %a, ptr addrspacecast (ptr addrspace(3) @flag to ptr)
  store i32 9, ptr %p          ; CHECK: store i32 9, ptr %p
  ret void
}

define i32 @through_a_phi(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  store i32 7, ptr %a
  br i1 %c, label %outside, label %join
outside:                       ; CHECK: outside:
  br label %join               ; CHECK-NEXT: load i32, ptr %other
join:
  %p = phi ptr [ %a, %entry ], [ %other, %outside ] ; CHECK: phi i32 [ 7, %entry ]
  %v = load i32, ptr %p
  ret i32 %v
}

define void @copied_out(i1 %c, ptr %out, i32 %x, i32 %y) {
  %a = alloca [1 x i32]
  %b = alloca [1 x i32]
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %p = select i1 %c, ptr %a, ptr %b ; CHECK: select i1 %c, i32 %x, i32 %y
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %p, i64 4, i1 false) ; CHECK: store i32
  ret void
}
