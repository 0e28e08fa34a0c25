; RUN: *
; RUN: -O3

; No pass takes two accesses to be apart when they may meet, or a pointer to be valid when it may be null.

@first = external addrspace(3) global [0 x i8], align 4
@second = external addrspace(3) global [0 x i8], align 4

define i32 @generic_may_be_shared(ptr addrspace(3) %p, ptr %any) {
  store i32 1, ptr addrspace(3) %p ; CHECK: store i32 1
  %seen = load i32, ptr %any ; CHECK: load i32
  store i32 2, ptr addrspace(3) %p ; CHECK: store i32 2
  store i32 %seen, ptr %any
  %v = load i32, ptr addrspace(3) %p ; CHECK: load i32
  ret i32 %v
}

define i32 @types_say_nothing(ptr addrspace(1) %ints, ptr addrspace(1) %floats) {
  store i32 1, ptr addrspace(1) %ints ; CHECK: store i32 1
  store float 2.0, ptr addrspace(1) %floats ; CHECK: store float 2.0
  %v = load i32, ptr addrspace(1) %ints ; CHECK: load i32
  ret i32 %v
}

define i32 @dynamic_shared_arrays_are_one() {
  store i32 1, ptr addrspace(3) @first ; CHECK: store i32 1
  store i32 2, ptr addrspace(3) @second ; CHECK: store i32 2
  %v = load i32, ptr addrspace(3) @first ; CHECK: load i32
  ret i32 %v
}

define i1 @shared_address_zero_is_valid() {
  store i32 1, ptr addrspace(3) null ; CHECK: store i32 1
  %is_first = icmp eq ptr addrspace(3) @first, null ; CHECK: icmp eq
  ret i1 %is_first
}

define ptx_kernel void @parameter_may_be_null(ptr %optional) {
  %is_given = icmp ne ptr %optional, null ; CHECK: icmp ne
  br i1 %is_given, label %write, label %done ; CHECK: br i1
write:
  store i32 1, ptr %optional
  br label %done
done:
  ret void
}
