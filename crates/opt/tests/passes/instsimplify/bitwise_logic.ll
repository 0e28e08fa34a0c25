; RUN: instsimplify
declare void @bools(i1, i1)
declare void @ints(i32, i32)

define void @through_and_and_or(i1 %a, i1 %b, i1 %c) {
  %both = and i1 %a, %b
  %either = or i1 %a, %b
  %implied = select i1 %both, i1 %b, i1 false
  %open = select i1 %both, i1 %c, i1 false
  %excluded = select i1 %either, i1 true, i1 %a
  %unrelated = select i1 %either, i1 true, i1 %c
  call void @bools(i1 %implied, i1 %open) ; CHECK: @bools(i1 %both, i1 %open)
  call void @bools(i1 %excluded, i1 %unrelated) ; CHECK: @bools(i1 %either, i1 %unrelated)
  ret void
}

define void @freeze_of_an_argument(i32 %x, i32 %y, i32 %z) {
  %sum = add i32 %x, 1
  %kept = freeze i32 %sum
  %differ = icmp ne i32 %x, %y
  %third = select i1 %differ, i32 %x, i32 %z
  call void @ints(i32 %kept, i32 %third) ; CHECK: @ints(i32 %kept, i32 %third)
  ret void
}
