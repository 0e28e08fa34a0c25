; RUN: newgvn -newgvn-verify
declare void @ints(i32, i32)
declare void @bools(i1, i1)
declare void @pointers(ptr, ptr)

define void @congruent_operands(i32 %x, i32 %y) {
  %a = mul i32 %x, %y
  %b = mul i32 %y, %x
  %difference = sub i32 %a, %b
  %sum = add i32 %a, %b
  %both = and i32 %a, %b
  %unlike = xor i32 %a, %x
  %at_most = icmp sle i32 %a, %b
  %other = icmp sle i32 %a, %x
  call void @ints(i32 %difference, i32 %sum) ; CHECK: @ints(i32 0, i32 %sum)
  call void @ints(i32 %both, i32 %unlike) ; CHECK: @ints(i32 %a, i32 %unlike)
  call void @bools(i1 %at_most, i1 %other) ; CHECK: @bools(i1 true, i1 %other)
  ret void
}

define void @neutral_and_absorbing(i32 %x) {
  %all = and i32 -1, %x
  %most = and i32 %x, -2
  %set = or i32 %x, -1
  %some = or i32 %x, 1
  %whole = sdiv i32 %x, 1
  %rest = srem i32 %x, 2
  %shifted = shl i32 %x, 0
  %opposite = sub i32 0, %x
  call void @ints(i32 %all, i32 %most) ; CHECK: @ints(i32 %x, i32 %most)
  call void @ints(i32 %set, i32 %some) ; CHECK: @ints(i32 -1, i32 %some)
  call void @ints(i32 %whole, i32 %rest) ; CHECK: @ints(i32 %x, i32 %rest)
  call void @ints(i32 %shifted, i32 %opposite) ; CHECK: @ints(i32 %x, i32 %opposite)
  ret void
}

define void @selects_and_offsets(i1 %c, ptr %p, ptr %q) {
  %same = getelementptr i8, ptr %p, i64 0
  %next = getelementptr i8, ptr %p, i64 1
  %alike = select i1 %c, ptr %p, ptr %same
  %unlike = select i1 %c, ptr %p, ptr %q
  %first = select i1 true, ptr %p, ptr %q
  %second = select i1 false, ptr %p, ptr %q
  call void @pointers(ptr %same, ptr %next) ; CHECK: @pointers(ptr %p, ptr %next)
  call void @pointers(ptr %alike, ptr %unlike) ; CHECK: @pointers(ptr %p, ptr %unlike)
  call void @pointers(ptr %first, ptr %second) ; CHECK: @pointers(ptr %p, ptr %q)
  ret void
}

define void @two_freezes_may_differ(i32 %x) {
  %a = freeze i32 %x
  %b = freeze i32 %x
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %a, i32 %b)
  ret void
}
