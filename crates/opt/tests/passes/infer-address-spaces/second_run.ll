; RUN: infer-address-spaces,infer-address-spaces

; What already reads the argument in its own space goes on doing so; the struct is copied once.
define ptx_kernel void @written_struct(ptr byval(i32) %struct, ptr %out) {
  ; CHECK: alloca
  ; CHECK-NOT: alloca
  %original = addrspacecast ptr %struct to ptr addrspace(101)
  store i32 1, ptr %struct ; CHECK: store i32 1, ptr addrspace(5)
  %before = load i32, ptr addrspace(101) %original ; CHECK: load i32, ptr addrspace(101)
  store i32 %before, ptr %out
  ret void
}
