; RUN: separate-const-offset-from-gep
define void @neighbours(ptr addrspace(1) %a, i32 %i) {
  %wide = sext i32 %i to i64
  %bytes = shl i64 %wide, 2
  %first = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  store i32 0, ptr addrspace(1) %first, align 4
  %next = add nsw i32 %i, 1
  %next.wide = sext i32 %next to i64
  %next.bytes = shl i64 %next.wide, 2
  %second = getelementptr i8, ptr addrspace(1) %a, i64 %next.bytes
  ; CHECK: %first, i64 4
  store i32 0, ptr addrspace(1) %second, align 4
  ret void
}

; The index may wrap to zero.
define void @may_wrap(ptr addrspace(1) %a, i32 %i) {
  %wide = zext i32 %i to i64
  %bytes = shl i64 %wide, 2
  %first = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  store i32 0, ptr addrspace(1) %first, align 4
  %next = add  i32 %i, 1
  %next.wide = zext i32 %next to i64
  %next.bytes = shl i64 %next.wide, 2
  %second = getelementptr i8, ptr addrspace(1) %a, i64 %next.bytes
  ; CHECK: %a, i64 %next.bytes
  store i32 0, ptr addrspace(1) %second, align 4
  ret void
}

; In shared memory only 32 bits count, so wrapping changes nothing.
define void @shared(ptr addrspace(3) %a, i32 %i) {
  %wide = zext i32 %i to i64
  %bytes = shl i64 %wide, 2
  %first = getelementptr i8, ptr addrspace(3) %a, i64 %bytes
  store i32 0, ptr addrspace(3) %first, align 4
  %next = add  i32 %i, 1
  %next.wide = zext i32 %next to i64
  %next.bytes = shl i64 %next.wide, 2
  %second = getelementptr i8, ptr addrspace(3) %a, i64 %next.bytes
  ; CHECK: %first, i64 4
  store i32 0, ptr addrspace(3) %second, align 4
  ret void
}
