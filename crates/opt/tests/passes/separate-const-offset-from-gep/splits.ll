; RUN: separate-const-offset-from-gep

define void @constant_leaves_the_index(ptr addrspace(1) %a, i32 %i) {
  %next = add nsw i32 %i, 3
  %wide = sext i32 %next to i64 ; CHECK: sext i32 %i to i64
  %bytes = shl i64 %wide, 2
  %element = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  store i32 0, ptr addrspace(1) %element ; CHECK: i64 12
  ret void
}

define void @scaled_index_is_needed_anyway(ptr addrspace(1) %a, i32 %i) {
  %next = add nsw i32 %i, 3
  %wide = sext i32 %next to i64
  %bytes = shl i64 %wide, 2
  %element = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  store i64 %bytes, ptr addrspace(1) %element ; CHECK: store i64 %bytes, ptr addrspace(1) %element
  ret void
}

define void @too_far_for_an_instruction(ptr addrspace(1) %a, i64 %i) {
  %first = getelementptr i8, ptr addrspace(1) %a, i64 %i
  store i8 0, ptr addrspace(1) %first
  %next = add i64 %i, 8388608
  %far = getelementptr i8, ptr addrspace(1) %a, i64 %next
  store i8 0, ptr addrspace(1) %far ; CHECK: store i8 0, ptr addrspace(1) %far
  ret void
}

define void @anchor_must_dominate(i1 %c, ptr addrspace(1) %a, i64 %i) {
  br i1 %c, label %left, label %right
left:
  %first = getelementptr i8, ptr addrspace(1) %a, i64 %i
  store i8 0, ptr addrspace(1) %first ; CHECK: store i8 0, ptr addrspace(1) %first
  ret void
right:
  %second = getelementptr i8, ptr addrspace(1) %a, i64 %i
  store i8 1, ptr addrspace(1) %second ; CHECK: store i8 1, ptr addrspace(1) %second
  ret void
}
