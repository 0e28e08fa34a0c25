; RUN: instcombine
declare void @ints(i32, i32)
declare void @int(i32)
declare void @longs(i64, i64)
declare void @pointers(ptr, ptr)
declare void @pointer(ptr)

define i32 @keeps_only_shared_promises(i1 %c, i32 %x, i32 %y, i32 %z) {
  %a = add nsw i32 %x, %y
  %b = add i32 %x, %z ; CHECK: select i1 %c, i32 %y, i32 %z
  %r = select i1 %c, i32 %a, i32 %b ; CHECK-NEXT: %r = add i32 %x,
  ret i32 %r
}

define void @sums_that_stay(i1 %c, i32 %x, i32 %y, i32 %z) {
  %a = sub i32 %x, %y
  %b = sub i32 %y, %z
  %both_differ = select i1 %c, i32 %a, i32 %b ; CHECK: %both_differ = select i1 %c, i32 %a, i32 %b
  %d = add i32 %x, %y
  %needed = add i32 %x, %z
  %kept = select i1 %c, i32 %d, i32 %needed ; CHECK: %kept = select i1 %c, i32 %d, i32 %needed
  call void @ints(i32 %both_differ, i32 %kept)
  call void @int(i32 %needed)
  ret void
}

; Dividing by a select on poison would be undefined.
define i32 @division(i1 %c, i32 %x, i32 %y, i32 %z) {
  %a = udiv i32 %x, %y
  %b = udiv i32 %x, %z
  %kept = select i1 %c, i32 %a, i32 %b ; CHECK: %kept = select i1 %c, i32 %a, i32 %b
  ret i32 %kept
}

define void @conversions(i1 %c, i32 %x, i32 %y, i16 %short) {
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64 ; CHECK: select i1 %c, i32 %x, i32 %y
  %once = select i1 %c, i64 %a, i64 %b ; CHECK-NEXT: %once = sext i32
  %d = zext i32 %x to i64
  %e = zext i16 %short to i64
  %two_types = select i1 %c, i64 %d, i64 %e ; CHECK: %two_types = select i1 %c, i64 %d, i64 %e
  call void @longs(i64 %once, i64 %two_types)
  ret void
}

define void @addresses(i1 %c, ptr %p, ptr %q, i64 %i, i64 %j) {
  %at_i = getelementptr i8, ptr %p, i64 %i
  %at_j = getelementptr i8, ptr %p, i64 %j ; CHECK: select i1 %c, i64 %i, i64 %j
  %element = select i1 %c, ptr %at_i, ptr %at_j ; CHECK-NEXT: %element = getelementptr i8, ptr %p,
  %first = getelementptr i8, ptr %p, i64 4
  %second = getelementptr i8, ptr %p, i64 8
  %field = select i1 %c, ptr %first, ptr %second ; CHECK: %field = select i1 %c, ptr %first, ptr %second
  %in_p = getelementptr i8, ptr %p, i64 %i
  %in_q = getelementptr i8, ptr %q, i64 %i
  %two_objects = select i1 %c, ptr %in_p, ptr %in_q ; CHECK: %two_objects = select i1 %c, ptr %in_p, ptr %in_q
  call void @pointers(ptr %element, ptr %field)
  call void @pointer(ptr %two_objects)
  ret void
}
