; RUN: load-store-vectorizer
; Neighbours join only as far as their alignment is proved.
@tile = internal addrspace(3) global [256 x i8] undef, align 8

define float @aligned_struct(ptr addrspace(1) %p) {
  %py = getelementptr i8, ptr addrspace(1) %p, i64 4
  %pz = getelementptr i8, ptr addrspace(1) %p, i64 8
  %z = load float, ptr addrspace(1) %pz, align 8      ; CHECK: load <4 x float>, {{.*}} align 16
  %x = load float, ptr addrspace(1) %p, align 16      ; CHECK-NOT: load
  %y = load float, ptr addrspace(1) %py, align 4
  %xy = fadd float %x, %y
  %sum = fadd float %xy, %z
  ret float %sum
}

define float @plain_array(ptr addrspace(1) %p) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  %x = load float, ptr addrspace(1) %p, align 4       ; CHECK: load float
  %y = load float, ptr addrspace(1) %next, align 4    ; CHECK: load float
  %sum = fadd float %x, %y
  ret float %sum
}

define void @aligned_object(i64 %i, i32 %v) {
  %offset = shl i64 %i, 4
  %p = getelementptr i8, ptr addrspace(3) @tile, i64 %offset
  %second = getelementptr i8, ptr addrspace(3) %p, i64 4
  %third = getelementptr i8, ptr addrspace(3) %p, i64 8
  store i32 %v, ptr addrspace(3) %second, align 4
  store i32 1, ptr addrspace(3) %p, align 4           ; CHECK: store <2 x i32> {{.*}} %p, align 8
  store i32 2, ptr addrspace(3) %third, align 4       ; CHECK: store i32 2
  ret void
}

define void @a_store_leaves_no_gap(ptr addrspace(1) %p) {
  %py = getelementptr i8, ptr addrspace(1) %p, i64 4
  %pz = getelementptr i8, ptr addrspace(1) %p, i64 8
  store i32 1, ptr addrspace(1) %p, align 16          ; CHECK: store <2 x i32>
  store i32 2, ptr addrspace(1) %py, align 4
  store i32 3, ptr addrspace(1) %pz, align 8          ; CHECK: store i32 3
  ret void
}
