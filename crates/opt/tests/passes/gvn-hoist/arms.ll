; RUN: gvn-hoist

define i32 @chain(i1 %c, ptr %base, i64 %i) {
  br i1 %c, label %left, label %right ; CHECK: getelementptr i8
left:                                 ; CHECK-NEXT: load
  %p = getelementptr inbounds i8, ptr %base, i64 %i ; CHECK-NEXT: br i1 %c
  %a = load i32, ptr %p               ; CHECK-NOT: load
  ret i32 %a
right:
  %q = getelementptr i8, ptr %base, i64 %i
  %b = load i32, ptr %q
  ret i32 %b
}

define i32 @all_three_cases(i32 %k, i32 %x) {
  switch i32 %k, label %other [ i32 0, label %zero  i32 1, label %one ] ; CHECK: udiv
zero:                                 ; CHECK-NEXT: switch
  %a = udiv i32 %x, %k                ; CHECK-NOT: udiv
  ret i32 %a
one:
  %b = udiv i32 %x, %k
  ret i32 %b
other:
  %c = udiv i32 %x, %k
  ret i32 %c
}

define i32 @rule_5_two_of_three_cases(i32 %k, ptr %p) {
  switch i32 %k, label %other [ i32 0, label %zero  i32 1, label %one ] ; CHECK: switch
zero:
  %a = load i32, ptr %p               ; CHECK: %a = load
  ret i32 %a
one:
  %b = load i32, ptr %p               ; CHECK: %b = load
  ret i32 %b
other:
  ret i32 0
}

define i32 @rule_4_store_comes_first(i1 %c, ptr addrspace(3) %p, ptr %any) {
  br i1 %c, label %left, label %right ; CHECK: br i1
left:
  %a = load i32, ptr addrspace(3) %p  ; CHECK: %a = load
  ret i32 %a
right:
  store i32 0, ptr %any
  %b = load i32, ptr addrspace(3) %p  ; CHECK: %b = load
  ret i32 %b
}

define i32 @rule_1_only_arithmetic_passes_a_barrier(i1 %c, ptr %p, i32 %x) {
  br i1 %c, label %left, label %right ; CHECK: mul
left:                                 ; CHECK-NEXT: br i1
  %a = load i32, ptr %p               ; CHECK: %a = load
  %square = mul i32 %x, %x
  ret i32 %a
right:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr %p               ; CHECK: %b = load
  %twin = mul i32 %x, %x
  ret i32 %b
}

define i32 @rules_2_and_5_shuffle_volatile_and_store(i1 %c, ptr %p, i32 %x) {
entry:
  br i1 %c, label %left, label %right ; CHECK: entry:
left:                                 ; CHECK-NEXT: br i1
  %a = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
  %seen = load volatile i32, ptr %p
  store i32 %x, ptr %p
  ret i32 %a
right:
  %b = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
  %twin = load volatile i32, ptr %p
  store i32 %x, ptr %p
  ret i32 %b
}

define i32 @not_into_a_loop(i1 %c, i32 %x) {
entry:
  br label %loop
loop:                                 ; CHECK: loop:
  br i1 %c, label %body, label %done  ; CHECK-NEXT: br i1
body:
  %a = mul i32 %x, %x
  br label %loop
done:
  %b = mul i32 %x, %x
  ret i32 %b
}
