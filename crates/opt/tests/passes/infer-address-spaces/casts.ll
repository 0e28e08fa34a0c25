; RUN: infer-address-spaces

@tile = internal addrspace(3) global [64 x i32] undef

define void @round_trip(i64 %i) {
  %generic = addrspacecast ptr addrspace(3) @tile to ptr
  %element = getelementptr i8, ptr %generic, i64 %i ; CHECK: getelementptr i8, ptr addrspace(3) @tile, i64 %i
  %back = addrspacecast ptr %element to ptr addrspace(3) ; CHECK-NOT: addrspacecast
  store i32 0, ptr addrspace(3) %back ; CHECK: store
  ret void
}

define void @poison_suits_any_space(i1 %c, ptr %unknown) {
  %generic = addrspacecast ptr addrspace(3) @tile to ptr
  %only_shared = select i1 %c, ptr %generic, ptr poison
  store i32 1, ptr %only_shared ; CHECK: store i32 1, ptr addrspace(3)
  %either = select i1 %c, ptr %generic, ptr %unknown
  store i32 2, ptr %either ; CHECK: store i32 2, ptr %either
  ret void
}

define void @rule_5_local_memory_has_no_atomics() {
  %own = alloca i32
  %plain = load i32, ptr %own ; CHECK: %plain = load i32, ptr addrspace(5)
  %atomic = load atomic i32, ptr %own monotonic, align 4 ; CHECK: %atomic = load atomic i32, ptr %
  ret void
}

define void @constant_memory_is_only_read(ptr addrspace(4) %constant) {
  %generic = addrspacecast ptr addrspace(4) %constant to ptr
  %v = load i32, ptr %generic ; CHECK: %v = load i32, ptr addrspace(4) %constant
  store i32 %v, ptr %generic ; CHECK: store i32 %v, ptr %generic
  ret void
}
