; RUN: instsimplify
declare void @bools(i1, i1)
declare void @bool(i1)

define void @condition_against_a_constant(i1 %c) {
  %is_true = icmp eq i1 %c, true
  %is_false = icmp eq i1 %c, false
  %not_false = icmp ne i1 %c, false
  %signed = icmp sgt i1 %c, true
  call void @bools(i1 %is_true, i1 %is_false) ; CHECK: @bools(i1 %c, i1 %is_false)
  call void @bools(i1 %not_false, i1 %signed) ; CHECK: @bools(i1 %c, i1 %signed)
  ret void
}

define void @with_itself(i32 %x, i32 %y) {
  %at_most = icmp sle i32 %x, %x
  %below = icmp ult i32 %x, %x
  %other = icmp ult i32 %x, %y
  call void @bools(i1 %at_most, i1 %below) ; CHECK: @bools(i1 true, i1 false)
  call void @bool(i1 %other) ; CHECK: @bool(i1 %other)
  ret void
}

define void @ends_of_the_range(i32 %x) {
  %below_zero = icmp ult i32 %x, 0
  %negative = icmp slt i32 %x, 0
  %fits = icmp sge i32 2147483647, %x
  %fits_unsigned = icmp uge i32 2147483647, %x
  call void @bools(i1 %below_zero, i1 %negative) ; CHECK: @bools(i1 false, i1 %negative)
  call void @bools(i1 %fits, i1 %fits_unsigned) ; CHECK: @bools(i1 true, i1 %fits_unsigned)
  ret void
}

define void @steps(i32 %x) {
  %down = add nsw i32 %x, -1
  %up = add nuw i32 %x, 1
  %wraps = add i32 %x, 1
  %a = icmp slt i32 %down, %x
  %b = icmp ult i32 %down, %x
  %c = icmp ugt i32 %up, %x
  %d = icmp sgt i32 %up, %x
  %e = icmp eq i32 %x, %wraps
  %f = icmp ult i32 %x, %wraps
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 true, i1 %b)
  call void @bools(i1 %c, i1 %d) ; CHECK: @bools(i1 true, i1 %d)
  call void @bools(i1 %e, i1 %f) ; CHECK: @bools(i1 false, i1 %f)
  ret void
}

define void @remainder(i32 %x, i32 %n) {
  %rest = urem i32 %x, %n
  %below_divisor = icmp ult i32 %rest, %n
  %below_dividend = icmp ult i32 %rest, %x
  call void @bools(i1 %below_divisor, i1 %below_dividend) ; CHECK: @bools(i1 true, i1 %below_dividend)
  ret void
}

define void @bits(i32 %x, i32 %y) {
  %fewer = and i32 %x, %y
  %more = or i32 %x, %y
  %a = icmp ule i32 %fewer, %x
  %b = icmp sle i32 %fewer, %x
  %c = icmp ult i32 %more, %y
  %d = icmp ule i32 %more, %y
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 true, i1 %b)
  call void @bools(i1 %c, i1 %d) ; CHECK: @bools(i1 false, i1 %d)
  ret void
}

define void @extrema(i32 %x, i32 %y) {
  %smin = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %smax = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %umin = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %umax = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  %a = icmp sle i32 %smin, %x
  %b = icmp ule i32 %smin, %x
  %c = icmp slt i32 %smax, %y
  %d = icmp sgt i32 %smax, %y
  %e = icmp ugt i32 %umin, %x
  %f = icmp sgt i32 %umin, %x
  %g = icmp uge i32 %umax, %y
  %h = icmp ugt i32 %umax, %y
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 true, i1 %b)
  call void @bools(i1 %c, i1 %d) ; CHECK: @bools(i1 false, i1 %d)
  call void @bools(i1 %e, i1 %f) ; CHECK: @bools(i1 false, i1 %f)
  call void @bools(i1 %g, i1 %h) ; CHECK: @bools(i1 true, i1 %h)
  ret void
}

define void @pointers(ptr %p, ptr %q) {
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr i8, ptr %p, i64 8
  %twin = getelementptr i32, ptr %p, i64 1
  %apart = icmp eq ptr %a, %b
  %unrelated = icmp eq ptr %a, %q
  %same = icmp eq ptr %a, %twin
  %may_wrap = icmp ult ptr %a, %b
  call void @bools(i1 %apart, i1 %unrelated) ; CHECK: @bools(i1 false, i1 %unrelated)
  call void @bools(i1 %same, i1 %may_wrap) ; CHECK: @bools(i1 true, i1 %may_wrap)
  ret void
}

define void @local_variable_is_not_null() {
  %variable = alloca i32
  %before = getelementptr i8, ptr %variable, i64 -4096
  %exists = icmp ne ptr %variable, null
  %outside = icmp ne ptr %before, null
  call void @bools(i1 %exists, i1 %outside) ; CHECK: @bools(i1 true, i1 %outside)
  ret void
}

define void @floats(float %x, float %y) {
  %ordered = fcmp oge float %x, 0x7FF8000000000000
  %unordered = fcmp une float 0x7FF8000000000000, %x
  %equal_or_nan = fcmp ueq float %x, %x
  %other = fcmp ueq float %x, %y
  %always = fcmp true float %x, %y
  %numbers = fcmp ord float %x, %y
  call void @bools(i1 %ordered, i1 %unordered) ; CHECK: @bools(i1 false, i1 true)
  call void @bools(i1 %equal_or_nan, i1 %other) ; CHECK: @bools(i1 true, i1 %other)
  call void @bools(i1 %always, i1 %numbers) ; CHECK: @bools(i1 true, i1 %numbers)
  ret void
}
