; RUN: ipsccp
declare void @ints(i32, i32)

@struct = addrspace(1) global i32 0

define internal ptr addrspace(1) @by_address(ptr addrspace(1) %p) noinline {
  ret ptr addrspace(1) %p ; CHECK: ret ptr addrspace(1) @struct
}

; A struct that is passed by value arrives at another address.
define internal void @by_value(ptr addrspace(1) byval(i32) %copy) noinline {
  store i32 1, ptr addrspace(1) %copy ; CHECK: store i32 1, ptr addrspace(1) %copy
  ret void
}

define internal i32 @one_call_is_never_made(i32 %x) noinline {
  ret i32 %x ; CHECK: ret i32 1
}

define internal i32 @rule_2_vote_on_a_constant(i1 %c) noinline {
  %mask = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %c) ; CHECK: (i32 -1, i1 true)
  ret i32 %mask ; CHECK: ret i32 %mask
}

define internal ptx_kernel void @kernel(i32 %chosen_by_the_host) {
  %p = call ptr addrspace(1) @by_address(ptr addrspace(1) @struct)
  call void @by_value(ptr addrspace(1) byval(i32) @struct)
  %mask = call i32 @rule_2_vote_on_a_constant(i1 true)
  call void @ints(i32 %chosen_by_the_host, i32 %mask) ; CHECK: @ints(i32 %chosen_by_the_host, i32 %mask)
  %one = call i32 @one_call_is_never_made(i32 1)
  %is_two = icmp eq i32 %one, 2
  br i1 %is_two, label %never, label %done
never:
  %two = call i32 @one_call_is_never_made(i32 2) ; CHECK-NOT: (i32 2)
  br label %done
done:
  ret void
}
