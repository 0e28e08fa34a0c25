; RUN: argpromotion
; A load that the callee may skip is made by the caller only where it cannot fault, and on a GPU a
; misaligned load faults.
@bytes = addrspace(1) global [8 x i8] zeroinitializer, align 4

define internal i32 @read_aligned(ptr addrspace(1) %p, i1 %is_word) noinline {
entry:
  br i1 %is_word, label %read, label %skip
read:
  %word = load i32, ptr addrspace(1) %p, align 4 ; CHECK-NOT: load
  ret i32 %word
skip:
  ret i32 0
}

define internal i32 @read_anywhere(ptr addrspace(1) %p, i1 %is_word) noinline {
entry:
  br i1 %is_word, label %read, label %skip
read:
  %word = load i32, ptr addrspace(1) %p, align 4 ; CHECK: load i32, ptr addrspace(1) %p
  ret i32 %word
skip:
  ret i32 0
}

define ptx_kernel void @kernel(i1 %is_word) {
  %aligned = getelementptr i8, ptr addrspace(1) @bytes, i64 4
  %odd = getelementptr i8, ptr addrspace(1) @bytes, i64 1
  %a = call i32 @read_aligned(ptr addrspace(1) %aligned, i1 %is_word)
  %b = call i32 @read_anywhere(ptr addrspace(1) %odd, i1 %is_word)
  ret void
}
