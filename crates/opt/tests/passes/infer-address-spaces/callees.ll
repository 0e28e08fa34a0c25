; RUN: infer-callee-spaces

@tile = internal addrspace(3) global [64 x i32] undef

; CHECK: @walks(ptr addrspace(3) %p, i32 %n)
define internal void @walks(ptr %p, i32 %n) noinline {
  %next = getelementptr i8, ptr %p, i64 4
  call void @walks(ptr %next, i32 %n)
  ret void
}

; CHECK: @swaps(ptr %p, ptr %q)
define internal void @swaps(ptr %p, ptr %q) noinline {
  call void @swaps(ptr %q, ptr %p)
  ret void
}

; CHECK: @copies(ptr byval
define internal void @copies(ptr byval(i32) %struct) noinline {
  ret void
}

; CHECK: @gets_a_field(ptr addrspace(1) %p)
define internal void @gets_a_field(ptr %p) noinline {
  ret void
}

; CHECK: @gets_a_changed_field(ptr %p)
define internal void @gets_a_changed_field(ptr %p) noinline {
  ret void
}

define ptx_kernel void @kernel(ptr %global, ptr byval(ptr) %struct) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  call void @walks(ptr %shared, i32 1)
  call void @swaps(ptr %shared, ptr %global)
  call void @copies(ptr byval(i32) %global)
  %field = load ptr, ptr %struct
  call void @gets_a_field(ptr %field)
  ret void
}

define ptx_kernel void @rule_4_writes_its_struct(ptr byval(ptr) %struct) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %struct
  %field = load ptr, ptr %struct
  call void @gets_a_changed_field(ptr %field)
  ret void
}
