; RUN: globalopt,instcombine
@never_written = internal addrspace(1) global i32 5
@set_by_the_host = internal addrspace(1) externally_initialized global i32 5
@never_read = internal addrspace(3) global i32 undef
@read_elsewhere = internal addrspace(3) global i32 undef
@dynamic = external addrspace(3) global [0 x i8], align 4

define ptx_kernel void @kernel(ptr %out) {
  %a = load i32, ptr addrspace(1) @never_written
  store i32 %a, ptr %out       ; CHECK: store i32 5
  %b = load i32, ptr addrspace(1) @set_by_the_host
  store i32 %b, ptr %out       ; CHECK: store i32 %b
  store i32 1, ptr addrspace(3) @never_read     ; CHECK-NOT: @never_read
  store i32 2, ptr addrspace(3) @read_elsewhere ; CHECK: @read_elsewhere
  store i32 3, ptr addrspace(3) @dynamic        ; CHECK: @dynamic
  ret void
}

define i32 @reader() {
  %v = load i32, ptr addrspace(3) @read_elsewhere
  ret i32 %v
}

; GPU rule 5: a volatile or atomic write stays, though nothing here reads it.
@watched = internal addrspace(3) global i32 undef
@counted = internal addrspace(1) global i32 0

define ptx_kernel void @rule_5_volatile_and_atomic() {
  store volatile i32 1, ptr addrspace(3) @watched                  ; CHECK: store volatile
  %old = atomicrmw add ptr addrspace(1) @counted, i32 1 monotonic  ; CHECK: atomicrmw
  ret void
}
