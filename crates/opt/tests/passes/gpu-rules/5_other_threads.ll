; RUN: *
; RUN: -O3

; No pass adds a store or a load that may fault, or removes, merges or widens a volatile or atomic access.

@flag = addrspace(3) global i32 undef

define void @no_new_store(i1 %c) {
entry:
  %old = load i32, ptr addrspace(3) @flag
  br i1 %c, label %then, label %done ; CHECK-NOT: store
then: ; CHECK: br i1
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(3) @flag ; CHECK: store
  br label %done ; CHECK-NOT: store
done:
  ret void
}

define i32 @no_new_load(i1 %is_valid, ptr addrspace(1) %p) {
entry:
  br i1 %is_valid, label %then, label %join ; CHECK-NOT: load
then: ; CHECK: br i1
  %v = load i32, ptr addrspace(1) %p ; CHECK: load
  br label %join ; CHECK-NOT: load
join:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  ret i32 %r
}

define ptx_kernel void @volatile(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %unused = load volatile i32, ptr addrspace(1) %in ; CHECK: {{load volatile i32.*align 4$}}
  %again = load volatile i32, ptr addrspace(1) %in ; CHECK: {{load volatile i32.*align 4$}}
  %next = getelementptr i8, ptr addrspace(1) %out, i64 4
  store volatile i32 1, ptr addrspace(1) %out, align 8 ; CHECK: store volatile i32 1
  store volatile i32 1, ptr addrspace(1) %out, align 8 ; CHECK: store volatile i32 1
  store volatile i32 2, ptr addrspace(1) %next ; CHECK: store volatile i32 2
  ret void
}

define ptx_kernel void @atomic(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %unused = load atomic i32, ptr addrspace(1) %in monotonic, align 4 ; CHECK: {{load atomic i32.*align 4$}}
  %again = load atomic i32, ptr addrspace(1) %in monotonic, align 4 ; CHECK: {{load atomic i32.*align 4$}}
  %old = atomicrmw add ptr addrspace(1) %out, i32 0 monotonic ; CHECK: atomicrmw
  store atomic i32 1, ptr addrspace(1) %out monotonic, align 4 ; CHECK: store atomic i32 1
  store atomic i32 2, ptr addrspace(1) %out monotonic, align 4 ; CHECK: store atomic i32 2
  ret void
}

define void @spins(ptr addrspace(1) %ready) {
entry:
  br label %loop ; CHECK-NOT: load
loop: ; CHECK: loop:
  %waits = load atomic i32, ptr addrspace(1) %ready monotonic, align 4 ; CHECK: load atomic
  %more = icmp eq i32 %waits, 0
  br i1 %more, label %loop, label %done ; CHECK: br i1
done:
  ret void
}
