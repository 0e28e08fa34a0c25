; RUN: gvn

define i32 @equal_to_a_constant(i32 %x, i1 %also) {
  %is_five = icmp eq i32 %x, 5
  %both = select i1 %is_five, i1 %also, i1 false
  br i1 %both, label %known, label %unknown
known:
  %a = add i32 %x, 1
  ret i32 %a                  ; CHECK: ret i32 6
unknown:
  %b = add i32 %x, 1
  ret i32 %b                  ; CHECK: ret i32 %b
}

define i32 @switch_case(i32 %x) {
  switch i32 %x, label %many [ i32 3, label %three  i32 4, label %many ]
three:
  ret i32 %x                  ; CHECK: ret i32 3
many:
  ret i32 %x                  ; CHECK: ret i32 %x
}

define i32 @edge_must_dominate(i32 %x) {
  %is_five = icmp eq i32 %x, 5
  br i1 %is_five, label %join, label %other
other:
  br label %join
join:
  ret i32 %x                  ; CHECK: ret i32 %x
}

define void @inverse_of_a_float_compare(float %x, float %y) {
  %less = fcmp olt float %x, %y
  br i1 %less, label %done, label %not_less
not_less:
  %inverse = fcmp uge float %x, %y
  %false_for_nan = fcmp oge float %x, %y
  call void @use(i1 %inverse, i1 %false_for_nan) ; CHECK: @use(i1 true, i1 %false_for_nan)
  br label %done
done:
  ret void
}

define float @zero_has_two_signs(float %x) {
  %is_zero = fcmp oeq float %x, 0.0
  br i1 %is_zero, label %zero, label %next
zero:
  ret float %x                ; CHECK: ret float %x
next:
  %is_two = fcmp oeq float %x, 2.0
  br i1 %is_two, label %two, label %other
two:
  ret float %x                ; CHECK: ret float 2.0
other:
  ret float 1.0
}

define ptr @equal_pointers_keep_their_objects(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %equal, label %other
equal:
  ret ptr %q                  ; CHECK: ret ptr %q
other:
  ret ptr null
}

define i1 @offsets_combine(ptr %p) {
  %four = getelementptr i8, ptr %p, i64 4
  %by_steps = getelementptr i8, ptr %four, i64 8
  %at_once = getelementptr i8, ptr %p, i64 12
  %same = icmp eq ptr %by_steps, %at_once
  ret i1 %same                ; CHECK: ret i1 true
}

declare void @use(i1, i1)
