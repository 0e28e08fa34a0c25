; RUN: instcombine
declare void @bools(i1, i1)
declare void @bool(i1)

define void @comparison_that_is_needed_is_not_inverted(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %not = xor i1 %less, true ; CHECK: %not = xor i1 %less, true
  call void @bools(i1 %less, i1 %not)
  ret void
}

define i1 @neither(i1 %a, i1 %b) {
  %not_a = xor i1 %a, true
  %not_b = xor i1 %b, true
  %r = and i1 %not_a, %not_b ; CHECK: = or i1 %a, %b
  ret i1 %r ; CHECK-NEXT: {{xor i1 .*, true}}
}

define i1 @not_both(i1 %a, i1 %b) {
  %not_a = xor i1 %a, true
  %not_b = xor i1 %b, true
  %r = or i1 %not_a, %not_b ; CHECK: = and i1 %a, %b
  ret i1 %r ; CHECK-NEXT: {{xor i1 .*, true}}
}

define i1 @unlike(i1 %a, i1 %b) {
  %not_a = xor i1 %a, true
  %not_b = xor i1 %b, true
  %r = xor i1 %not_a, %not_b ; CHECK: %r = xor i1 %a, %b
  ret i1 %r
}

define void @negation_is_needed_anyway(i1 %a, i1 %b) {
  %not_a = xor i1 %a, true
  %not_b = xor i1 %b, true
  %kept = and i1 %not_a, %not_b ; CHECK: %kept = and i1 %not_a, %not_b
  call void @bools(i1 %kept, i1 %not_b)
  ret void
}

define void @integer_comparisons_join(i32 %x, i32 %y, i32 %z) {
  %at_most = icmp ule i32 %x, %y
  %at_least = icmp uge i32 %x, %y
  %signed = icmp sge i32 %x, %y
  %other = icmp uge i32 %x, %z
  %equal = and i1 %at_most, %at_least ; CHECK: %equal = icmp eq i32 %x, %y
  %differ = xor i1 %at_most, %at_least ; CHECK: %differ = icmp ne i32 %x, %y
  %in_turn = select i1 %at_most, i1 %at_least, i1 false ; CHECK: %in_turn = icmp eq i32 %x, %y
  %mixed_signs = and i1 %at_most, %signed ; CHECK: %mixed_signs = and i1 %at_most, %signed
  %unrelated = and i1 %at_most, %other ; CHECK: %unrelated = and i1 %at_most, %other
  call void @bools(i1 %equal, i1 %differ)
  call void @bools(i1 %in_turn, i1 %mixed_signs)
  call void @bool(i1 %unrelated)
  ret void
}

; Less or greater is still false of a NaN.
define void @float_comparisons_join(float %x, float %y, float %z) {
  %less = fcmp olt float %x, %y
  %greater = fcmp ogt float %x, %y
  %other = fcmp ogt float %x, %z
  %differ = or i1 %less, %greater ; CHECK: %differ = fcmp one float %x, %y
  %kept = or i1 %less, %other ; CHECK: %kept = or i1 %less, %other
  call void @bools(i1 %differ, i1 %kept)
  ret void
}

; A select hides poison in its second condition, and an `and` would not.
define void @short_circuit(i1 %a, i1 %may_be_poison) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %defined = icmp eq i32 %tid, 0
  %both = select i1 %a, i1 %defined, i1 false ; CHECK: %both = and i1 %a, %defined
  %either = select i1 %a, i1 true, i1 %defined ; CHECK: %either = or i1 %a, %defined
  %kept = select i1 %a, i1 %may_be_poison, i1 false ; CHECK: %kept = select i1 %a, i1 %may_be_poison, i1 false
  call void @bools(i1 %both, i1 %either)
  call void @bool(i1 %kept)
  ret void
}

define void @constant_in_the_other_arm(i1 %c, i1 %x, i1 %y) {
  %unless = select i1 %c, i1 false, i1 %x ; CHECK: xor i1 %c, true
  ; CHECK-NEXT: {{select i1 .*, i1 %x, i1 false}}
  %implies = select i1 %c, i1 %x, i1 true ; CHECK: xor i1 %c, true
  ; CHECK-NEXT: {{select i1 .*, i1 true, i1 %x}}
  %kept = select i1 %c, i1 %x, i1 %y ; CHECK: %kept = select i1 %c, i1 %x, i1 %y
  call void @bools(i1 %unless, i1 %implies)
  call void @bool(i1 %kept)
  ret void
}

define void @branch_on_a_negation(i1 %c, i1 %d) {
entry:
  %not = xor i1 %c, true
  br i1 %not, label %first, label %second ; CHECK: br i1 %c, label %second, label %first
first:
  %unlike = xor i1 %c, %d
  br i1 %unlike, label %second, label %done ; CHECK: br i1 %unlike, label %second, label %done
second:
  br label %done
done:
  ret void
}
