; RUN: instcombine
declare void @int(i32)
declare void @bools(i1, i1)

define void @equality(i32 %x) {
  %is_four = icmp eq i32 %x, 4
  %kept = select i1 %is_four, i32 3, i32 %x ; CHECK: %kept = select i1 %is_four, i32 3, i32 %x
  call void @int(i32 %kept)
  ret void
}

define void @signed_and_unsigned(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %above = icmp ugt i32 %x, %y
  %kept = or i1 %less, %above ; CHECK: %kept = or i1 %less, %above
  %also_kept = and i1 %above, %less ; CHECK: %also_kept = and i1 %above, %less
  call void @bools(i1 %kept, i1 %also_kept)
  ret void
}
