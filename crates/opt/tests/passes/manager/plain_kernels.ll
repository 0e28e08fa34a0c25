; RUN: gvn?,mark-read-only?
; The quick looks pass over a kernel that reads each array once, and no other.

; CHECK: @plain
; CHECK-NOT: invariant
; CHECK: mul i32 %first, %second
define ptx_kernel void @plain(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %first = add i32 %x, 1
  %second = add i32 %x, 1
  %square = mul i32 %first, %second
  store i32 %square, ptr addrspace(1) %out
  ret void
}

; CHECK: @reads_twice
; CHECK: %x = load {{.*}}invariant
; CHECK: mul i32 %x, %x
define ptx_kernel void @reads_twice(ptr addrspace(1) noalias %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  store i32 0, ptr addrspace(1) %out
  %y = load i32, ptr addrspace(1) %in
  %square = mul i32 %x, %y
  store i32 %square, ptr addrspace(1) %out
  ret void
}
