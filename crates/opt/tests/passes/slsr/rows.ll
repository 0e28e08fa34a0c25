; RUN: slsr
define void @column(ptr addrspace(1) %a, i32 %i, i32 %n) {
  %i0 = add nsw i32 %i, 0
  %row0 = mul nsw i32 %i0, %n
  %wide0 = sext i32 %row0 to i64
  %p0 = getelementptr i8, ptr addrspace(1) %a, i64 %wide0
  store i8 0, ptr addrspace(1) %p0, align 1
  %i1 = add nsw i32 %i, 1
  %row1 = mul nsw i32 %i1, %n
  %wide1 = sext i32 %row1 to i64
  %p1 = getelementptr i8, ptr addrspace(1) %a, i64 %wide1
  store i8 0, ptr addrspace(1) %p1, align 1
  %i2 = add nsw i32 %i, 2
  %row2 = mul nsw i32 %i2, %n
  %wide2 = sext i32 %row2 to i64
  %p2 = getelementptr i8, ptr addrspace(1) %a, i64 %wide2
  store i8 0, ptr addrspace(1) %p2, align 1
  ; CHECK: %p2 = getelementptr i8, ptr addrspace(1) %p1,
  ret void
}

; Where the row may wrap, the addresses are no stride apart, but the 32-bit products still are.
define void @may_wrap(ptr addrspace(1) %a, i32 %i, i32 %n) {
  %i0 = add  i32 %i, 0
  %row0 = mul nsw i32 %i0, %n
  %wide0 = sext i32 %row0 to i64
  %p0 = getelementptr i8, ptr addrspace(1) %a, i64 %wide0
  store i8 0, ptr addrspace(1) %p0, align 1
  %i1 = add  i32 %i, 1
  %row1 = mul nsw i32 %i1, %n
  %wide1 = sext i32 %row1 to i64
  %p1 = getelementptr i8, ptr addrspace(1) %a, i64 %wide1
  store i8 0, ptr addrspace(1) %p1, align 1
  %i2 = add  i32 %i, 2
  %row2 = mul nsw i32 %i2, %n
  %wide2 = sext i32 %row2 to i64
  %p2 = getelementptr i8, ptr addrspace(1) %a, i64 %wide2
  store i8 0, ptr addrspace(1) %p2, align 1
  ; CHECK: %row2 = add i32 %row1, %n
  ; CHECK: %p2 = getelementptr i8, ptr addrspace(1) %a,
  ret void
}
