; RUN: slsr

define void @shared_rows(ptr addrspace(3) %a, i32 %width) {
  %first = getelementptr i8, ptr addrspace(3) %a, i32 %width
  store i8 0, ptr addrspace(3) %first
  %twice = mul i32 %width, 3
  %second = getelementptr i8, ptr addrspace(3) %a, i32 %twice ; CHECK: mul i32 %width, 2
  store i8 1, ptr addrspace(3) %second
  %thrice = mul i32 %width, 5
  %third = getelementptr i8, ptr addrspace(3) %a, i32 %thrice ; CHECK: %third = getelementptr i8, ptr addrspace(3) %second,
  store i8 2, ptr addrspace(3) %third
  ret void
}

; A stride pays for its own computation only when it is used again.
define void @uneven_steps(ptr addrspace(1) %a, i64 %width) {
  %first = getelementptr i8, ptr addrspace(1) %a, i64 %width
  store i8 0, ptr addrspace(1) %first
  %thrice = mul i64 %width, 3
  %second = getelementptr i8, ptr addrspace(1) %a, i64 %thrice ; CHECK: %second = getelementptr i8, ptr addrspace(1) %a, i64 %thrice
  store i8 1, ptr addrspace(1) %second
  %far = mul i64 %width, 7
  %third = getelementptr i8, ptr addrspace(1) %a, i64 %far ; CHECK: %third = getelementptr i8, ptr addrspace(1) %a, i64 %far
  store i8 2, ptr addrspace(1) %third
  ret void
}
