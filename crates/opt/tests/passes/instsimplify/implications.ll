; RUN: instsimplify
declare void @bools(i1, i1)

define void @ranges(i32 %x, i32 %y) {
  %below4 = icmp slt i32 %x, 4
  %above8 = icmp sgt i32 %x, 8
  %above2 = icmp sgt i32 %x, 2
  %other = icmp sgt i32 %y, 8
  %never = select i1 %below4, i1 %above8, i1 false
  %sometimes = select i1 %below4, i1 %other, i1 false
  %always = select i1 %below4, i1 true, i1 %above2
  %mostly = select i1 %below4, i1 true, i1 %above8
  call void @bools(i1 %never, i1 %sometimes) ; CHECK: @bools(i1 false, i1 %sometimes)
  call void @bools(i1 %always, i1 %mostly) ; CHECK: @bools(i1 true, i1 %mostly)
  ret void
}

define void @same_operands(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %differ = icmp ne i32 %x, %y
  %below = icmp ult i32 %x, %y
  %swapped = icmp slt i32 %y, %x
  %a = and i1 %less, %differ
  %b = and i1 %less, %below
  %c = and i1 %less, %swapped
  %d = or i1 %less, %swapped
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 %less, i1 %b)
  call void @bools(i1 %c, i1 %d) ; CHECK: @bools(i1 false, i1 %d)
  ret void
}

define void @through_negation(i32 %x) {
  %below4 = icmp slt i32 %x, 4
  %below8 = icmp slt i32 %x, 8
  %from4 = xor i1 %below4, true
  %from8 = xor i1 %below8, true
  %a = select i1 %from8, i1 %below4, i1 false
  %b = select i1 %from4, i1 %below8, i1 false
  %c = select i1 %below4, i1 %from8, i1 false
  %d = select i1 %below8, i1 %from4, i1 false
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 false, i1 %b)
  call void @bools(i1 %c, i1 %d) ; CHECK: @bools(i1 false, i1 %d)
  ret void
}

; A true `&&` tells of both its sides, and so does a false `||`.
define void @through_logic(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  %either = select i1 %a, i1 true, i1 %b
  %both_and_b = select i1 %both, i1 %b, i1 false
  %either_and_b = select i1 %either, i1 %b, i1 false
  %either_or_a = select i1 %either, i1 true, i1 %a
  %both_or_a = select i1 %both, i1 true, i1 %a
  call void @bools(i1 %both_and_b, i1 %either_and_b) ; CHECK: @bools(i1 %both, i1 %either_and_b)
  call void @bools(i1 %either_or_a, i1 %both_or_a) ; CHECK: @bools(i1 %either, i1 %both_or_a)
  ret void
}
