; RUN: infer-address-spaces

@in_constant_memory = addrspace(4) externally_initialized global i32 0
@in_global_memory = addrspace(1) global ptr null

; Another kernel may have stored the address of a `__constant__` variable.
define ptx_kernel void @loaded_pointer(ptr %table) {
  %p = load ptr, ptr addrspace(1) @in_global_memory
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  store i32 %v, ptr %table ; CHECK: store i32 %v, ptr addrspace(1)
  ret void
}

define void @struct_of_a_device_function(ptr byval(ptr) %struct) {
  %p = load ptr, ptr %struct
  store i32 0, ptr %p ; CHECK: store i32 0, ptr %p
  ret void
}
