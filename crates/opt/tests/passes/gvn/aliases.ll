; RUN: gvn
; RUN: newgvn -newgvn-verify
; Which writes a known value survives.
@left = internal addrspace(3) global [64 x i8] undef, align 4
@right = internal addrspace(3) global [64 x i8] undef, align 4
@first = external addrspace(3) global [0 x i8], align 4
@second = external addrspace(3) global [0 x i8], align 4

define i32 @other_space(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr addrspace(1) %q
  %a = load i32, ptr addrspace(3) %p
  ret i32 %a                  ; CHECK: ret i32 1
}

define i32 @other_array() {
  store i32 1, ptr addrspace(3) @left
  store i32 2, ptr addrspace(3) @right
  %a = load i32, ptr addrspace(3) @left
  ret i32 %a                  ; CHECK: ret i32 1
}

define i32 @extern_shared_arrays_are_one() {
  store i32 1, ptr addrspace(3) @first
  store i32 2, ptr addrspace(3) @second
  %a = load i32, ptr addrspace(3) @first
  ret i32 %a                  ; CHECK: ret i32 %a
}

define i32 @address_zero_is_valid_in_shared_memory() {
  store i32 1, ptr addrspace(3) @left
  store i32 2, ptr addrspace(3) null
  %a = load i32, ptr addrspace(3) @left
  ret i32 %a                  ; CHECK: ret i32 %a
}

define i32 @next_element(ptr %base, i32 %i) {
  %p = getelementptr i32, ptr %base, i32 %i
  %next = add nsw i32 %i, 1
  %q = getelementptr i32, ptr %base, i32 %next
  store i32 1, ptr %p
  store i32 2, ptr %q
  %a = load i32, ptr %p
  ret i32 %a                  ; CHECK: ret i32 1
}

define i32 @partial_overlap(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %p
  store i8 2, ptr %q
  %a = load i32, ptr %p
  ret i32 %a                  ; CHECK: ret i32 %a
}

define i32 @restrict(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %a = load i32, ptr %p
  ret i32 %a                  ; CHECK: ret i32 1
}

define i32 @private_variable_ignores_barriers_and_calls() {
  %own = alloca i32
  store i32 1, ptr %own
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @opaque(ptr null)
  %a = load i32, ptr %own
  ret i32 %a                  ; CHECK: ret i32 1
}

define i32 @escaped_variable() {
  %own = alloca i32
  call void @opaque(ptr %own)
  store i32 1, ptr %own
  call void @opaque(ptr null)
  %a = load i32, ptr %own
  ret i32 %a                  ; CHECK: ret i32 %a
}

define ptx_kernel void @read_only_memory_crosses_a_barrier(ptr noalias %in, ptr %out) {
  %a = load i32, ptr %in
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr %in
  store i32 %b, ptr %out      ; CHECK: store i32 %a
  ret void
}

; Within one iteration the store is to the next element. That is this element in the next iteration.
define void @offsets_mean_nothing_between_iterations(ptr %base, ptr noalias %out) {
entry:
  store i32 0, ptr %base
  br label %loop
loop:
  %p = phi ptr [ %base, %entry ], [ %next, %loop ]
  %a = load i32, ptr %p
  %next = getelementptr i8, ptr %p, i64 4
  store volatile i32 7, ptr %next
  store volatile i32 %a, ptr %out ; CHECK: store volatile i32 %a
  br label %loop
}

declare void @opaque(ptr)
