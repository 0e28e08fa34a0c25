; RUN: sroa

define i32 @pair_of_halves_is_one_piece(<2 x half> %pair) {
  %u = alloca i32
  store <2 x half> %pair, ptr %u
  %bits = load i32, ptr %u ; CHECK: bitcast <2 x half> %pair to i32
  ret i32 %bits ; CHECK-NEXT: ret
}

define i32 @choice_in_local_space(i1 %c, i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %local = addrspacecast ptr %p to ptr addrspace(5)
  %v = load i32, ptr addrspace(5) %local ; CHECK: select i1 %c, i32 %x, i32 %y
  ret i32 %v
}
