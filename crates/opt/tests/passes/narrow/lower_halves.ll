; RUN: narrow
define ptr addrspace(3) @shared_offset(ptr addrspace(3) %tile, i32 %i) {
  %wide = sext i32 %i to i64
  %offset = shl i64 %wide, 2      ; CHECK: shl i32 %i, 2
  %p = getelementptr i8, ptr addrspace(3) %tile, i64 %offset
  ret ptr addrspace(3) %p
}

define ptr addrspace(1) @global_offset(ptr addrspace(1) %array, i32 %i) {
  %wide = sext i32 %i to i64
  %offset = shl i64 %wide, 2      ; CHECK: shl i64 %wide, 2
  %p = getelementptr i8, ptr addrspace(1) %array, i64 %offset
  ret ptr addrspace(1) %p
}

; The sum of two 32-bit numbers may need 33 bits; their quotient never does.
define i64 @known_upper_half(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %q = sdiv i64 %x, %y            ; CHECK: udiv i32 %a, %b
  %sum = add i64 %q, %y           ; CHECK: add i64
  ret i64 %sum
}

define i64 @phi_of_extensions(i1 %c, i32 %a, i32 %b) {
entry:
  %x = zext i32 %a to i64
  %signed = sext i32 %a to i64
  br i1 %c, label %other, label %join
other:
  %y = zext i32 %b to i64
  br label %join
join:
  %alike = phi i64 [ %x, %entry ], [ %y, %other ]        ; CHECK: phi i32 [ %a, %entry ], [ %b, %other ]
  %mixed = phi i64 [ %signed, %entry ], [ %y, %other ]   ; CHECK: %mixed = phi i64
  %sum = add i64 %alike, %mixed
  ret i64 %sum
}
