; RUN: infer-address-spaces
@tile = internal addrspace(3) global [64 x i32] undef
declare void @observe(ptr)

define ptx_kernel void @round_a_loop(ptr %begin, i64 %bytes) {
entry:
  %end = getelementptr i8, ptr %begin, i64 %bytes
  br label %loop
loop:
  %p = phi ptr [ %begin, %entry ], [ %next, %loop ] ; CHECK: phi ptr addrspace(1)
  store i32 0, ptr %p          ; CHECK: store i32 0, ptr addrspace(1)
  %next = getelementptr i8, ptr %p, i64 4
  %more = icmp ne ptr %next, %end ; CHECK: icmp ne ptr addrspace(1)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Only a kernel's parameters are known to be global.
define void @device_function(ptr %p) {
  store i32 0, ptr %p          ; CHECK: store i32 0, ptr %p
  ret void
}

; What a kernel loads is global too, unless it may have stored another kind of pointer itself.
define ptx_kernel void @loaded(ptr %table) {
  %p = load ptr, ptr %table    ; CHECK: load ptr, ptr addrspace(1)
  store i32 0, ptr %p          ; CHECK: store i32 0, ptr addrspace(1)
  ret void
}

define ptx_kernel void @loaded_back(ptr %table, ptr %same) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %same
  %p = load ptr, ptr %table
  store i32 0, ptr %p          ; CHECK: store i32 0, ptr %p
  ret void
}

define ptx_kernel void @mixed(ptr %global, i1 %c) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %row = getelementptr i8, ptr %shared, i64 16
  %same = select i1 %c, ptr %shared, ptr %row
  store i32 1, ptr %same       ; CHECK: store i32 1, ptr addrspace(3)
  %either = select i1 %c, ptr %shared, ptr %global
  store i32 2, ptr %either     ; CHECK: store i32 2, ptr %either
  %equal = icmp eq ptr %shared, %global ; CHECK: icmp eq ptr %shared, %global
  store i1 %equal, ptr %global
  ret void
}

; Shared address 0 is a real one, so null cannot become it; and a null test stays generic.
define ptx_kernel void @optional(ptr %global, i1 %c) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %maybe_shared = select i1 %c, ptr %shared, ptr null
  store i32 1, ptr %maybe_shared ; CHECK: store i32 1, ptr %maybe_shared
  %maybe_global = select i1 %c, ptr %global, ptr null
  store i32 2, ptr %maybe_global ; CHECK: store i32 2, ptr addrspace(1)
  %is_null = icmp eq ptr %global, null ; CHECK: icmp eq ptr %global, null
  store i1 %is_null, ptr %global
  ret void
}

define void @local(i64 %i) {
  %array = alloca [8 x i32]    ; CHECK: alloca {{.*}} addrspace(5)
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %element    ; CHECK: store i32 1, ptr addrspace(5)
  %old = atomicrmw add ptr %element, i32 1 monotonic ; CHECK: atomicrmw add ptr %
  call void @observe(ptr %array) ; CHECK: @observe(ptr %
  ret void
}
