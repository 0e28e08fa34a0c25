; RUN: load-store-vectorizer
; No member passes something that may touch its bytes, and volatile accesses stay as they are.
define i32 @store_between_loads(ptr addrspace(1) %p, ptr addrspace(1) %other) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  %x = load i32, ptr addrspace(1) %p, align 8         ; CHECK: load i32
  store i32 0, ptr addrspace(1) %other, align 4
  %y = load i32, ptr addrspace(1) %next, align 4      ; CHECK: load i32
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @other_space_between_loads(ptr addrspace(1) %p, ptr addrspace(3) %other) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  %x = load i32, ptr addrspace(1) %p, align 8         ; CHECK: load <2 x i32>
  store i32 0, ptr addrspace(3) %other, align 4
  %y = load i32, ptr addrspace(1) %next, align 4
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @load_between_stores(ptr addrspace(1) %p, ptr addrspace(1) %other) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  store i32 1, ptr addrspace(1) %p, align 8           ; CHECK: store i32 1
  %seen = load i32, ptr addrspace(1) %other, align 4
  store i32 2, ptr addrspace(1) %next, align 4        ; CHECK: store i32 2
  ret i32 %seen
}

define void @volatile(ptr addrspace(1) %p) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  store volatile i32 1, ptr addrspace(1) %p, align 8      ; CHECK: store volatile i32 1
  store volatile i32 2, ptr addrspace(1) %next, align 4   ; CHECK: store volatile i32 2
  ret void
}
