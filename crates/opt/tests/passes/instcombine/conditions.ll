; RUN: instcombine
declare void @bool(i1)

define void @canonical(i32 %x, i32 %y) {
  %a = icmp sge i32 7, %x      ; CHECK: %a = icmp slt i32 %x, 8
  call void @bool(i1 %a)
  %less = icmp ult i32 %x, %y
  %b = xor i1 %less, true      ; CHECK: %b = icmp uge i32 %x, %y
  call void @bool(i1 %b)
  %sum = add nsw i32 %x, 5
  %c = icmp slt i32 %sum, 9    ; CHECK: %c = icmp slt i32 %x, 4
  call void @bool(i1 %c)
  %wrapping = add i32 %x, 5
  %d = icmp slt i32 %wrapping, 9 ; CHECK: %d = icmp slt i32 %wrapping, 9
  call void @bool(i1 %d)
  %parity = srem i32 %y, 2     ; CHECK: and i32 %y, 1
  %even = icmp eq i32 %parity, 0
  call void @bool(i1 %even)
  %signed_parity = srem i32 %x, 2 ; CHECK: srem i32 %x, 2
  %odd_and_positive = icmp eq i32 %signed_parity, 1
  call void @bool(i1 %odd_and_positive)
  ret void
}

define i1 @joined(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %equal = icmp eq i32 %x, %y
  %either = select i1 %less, i1 true, i1 %equal ; CHECK: icmp sle i32 %x, %y
  ret i1 %either
}

define i1 @inverse_of_a_float_test(float %x, float %y) {
  %less = fcmp olt float %x, %y
  %not = xor i1 %less, true    ; CHECK: fcmp uge float %x, %y
  ret i1 %not
}

define i32 @extrema(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %least = select i1 %less, i32 %x, i32 %y ; CHECK: @llvm.smin.i32(i32 %x, i32 %y)
  %small = icmp sle i32 %least, 3
  %clamped = select i1 %small, i32 3, i32 %least ; CHECK: @llvm.smax.i32(i32 %least, i32 3)
  %negative = icmp slt i32 %clamped, %y
  %other = select i1 %negative, i32 %x, i32 %y ; CHECK: select
  ret i32 %other
}

define i32 @absolute(i32 %x) {
  %negative = icmp slt i32 %x, 0
  %opposite = sub i32 0, %x
  %r = select i1 %negative, i32 %opposite, i32 %x ; CHECK: @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %r
}

; With a NaN, or with zeros of both signs, this is not `fminf`.
define float @float_minimum(float %x, float %y) {
  %less = fcmp olt float %x, %y
  %least = select i1 %less, float %x, float %y ; CHECK: select
  ret float %least
}

define i32 @factored(i1 %c, i32 %x, i32 %y, i32 %z) {
  %a = mul i32 %x, %y
  %b = mul i32 %x, %z          ; CHECK: select i1 %c, i32 %y, i32 %z
  %r = select i1 %c, i32 %a, i32 %b ; CHECK-NEXT: mul i32 %x
  ret i32 %r
}

define i1 @bool_variable(ptr %p) {
entry:
  br label %loop
loop:
  %found = phi i8 [ 0, %entry ], [ %byte, %loop ] ; CHECK: phi i1
  %v = load volatile i32, ptr %p
  %hit = icmp eq i32 %v, 7
  %byte = zext i1 %hit to i8
  %was_found = icmp ne i8 %found, 0
  br i1 %was_found, label %done, label %loop ; CHECK-NOT: i8
done:
  ret i1 %hit
}

define void @offset_crosses_a_comparison(ptr %p, i32 %x, i32 %y) {
  %exact = add nsw i32 %x, 3
  %moved = icmp slt i32 %exact, 10 ; CHECK: %moved = icmp slt i32 %x, 7
  store volatile i1 %moved, ptr %p
  %wraps = add i32 %y, 3
  %kept = icmp slt i32 %wraps, 10 ; CHECK: %kept = icmp slt i32 %wraps, 10
  store volatile i1 %kept, ptr %p
  ret void
}

define void @difference_against_zero(ptr %p, i32 %x, i32 %y, i32 %z) {
  %first = sub i32 %x, %y
  %equal = icmp eq i32 %first, 0 ; CHECK: %equal = icmp eq i32 %x, %y
  store volatile i1 %equal, ptr %p
  %wraps = sub i32 %x, %z
  %less = icmp slt i32 %wraps, 0 ; CHECK: %less = icmp slt i32 %wraps, 0
  store volatile i1 %less, ptr %p
  ret void
}

define void @extensions_are_compared_narrow(ptr %p, i32 %x, i32 %y) {
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %c = zext i32 %y to i64
  %alike = icmp slt i64 %a, %b ; CHECK: %alike = icmp slt i32 %x, %y
  store volatile i1 %alike, ptr %p
  %mixed = icmp slt i64 %a, %c ; CHECK: %mixed = icmp slt i64 %a, %c
  store volatile i1 %mixed, ptr %p
  ret void
}

define void @pointers_into_one_object(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %b = getelementptr inbounds i8, ptr %p, i64 %j
  %c = getelementptr i8, ptr %p, i64 %j
  %inside = icmp ult ptr %a, %b ; CHECK: %inside = icmp slt i64 %i, %j
  store volatile i1 %inside, ptr %p
  %anywhere = icmp ult ptr %a, %c ; CHECK: %anywhere = icmp ult ptr %a, %c
  store volatile i1 %anywhere, ptr %p
  ret void
}
