; RUN: inline,load-store-vectorizer

define internal i32 @pair(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  %x = load i32, ptr addrspace(1) %p, align 8
  %y = load i32, ptr addrspace(1) %next
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @both_make_the_promise(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %r = call i32 @pair(ptr addrspace(1) %p, ptr addrspace(1) %q) ; CHECK: {{load <2 x i32>.*!alias.scope}}
  ret i32 %r
}

define internal i32 @one(ptr addrspace(1) noalias %p) {
  %x = load i32, ptr addrspace(1) %p, align 8
  ret i32 %x
}

define i32 @rule_4_only_one_does(ptr addrspace(1) %p) {
  %x = call i32 @one(ptr addrspace(1) %p) ; CHECK: {{load <2 x i32>.*align 8$}}
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  %y = load i32, ptr addrspace(1) %next
  %sum = add i32 %x, %y
  ret i32 %sum
}
