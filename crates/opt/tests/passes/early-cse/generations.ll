; RUN: early-cse
declare void @ints(i32, i32)

define void @one_way_in(i1 %c, ptr %p) {
  %first = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  %inside = load i32, ptr %p
  %other_type = load float, ptr %p ; CHECK: %other_type = load float, ptr %p
  store i32 %inside, ptr %p ; CHECK: store i32 %first
  br label %join
join:
  %after = load i32, ptr %p ; CHECK: %after = load i32, ptr %p
  ret void
}

define void @invariant_load_outlasts_stores(ptr addrspace(1) %fixed, ptr addrspace(1) %p, ptr %any) {
  %a = load i32, ptr addrspace(1) %fixed, !invariant.load !0
  %b = load i32, ptr addrspace(1) %p
  store i32 0, ptr %any
  %again = load i32, ptr addrspace(1) %fixed, !invariant.load !0
  %reloaded = load i32, ptr addrspace(1) %p
  call void @ints(i32 %again, i32 %reloaded) ; CHECK: @ints(i32 %a, i32 %reloaded)
  ret void
}

!0 = !{}
