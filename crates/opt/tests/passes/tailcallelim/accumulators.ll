; RUN: tailcallelim

define i32 @sum(i32 %n, i32 %k) {
entry:
  ; CHECK: phi i32 [ 0, %entry ], [ %total, %adds ]
  switch i32 %k, label %done [ i32 0, label %adds i32 1, label %plain i32 2, label %multiplies ]
adds:
  %a = call i32 @sum(i32 %n, i32 1) ; CHECK-NOT: call
  %total = add i32 %a, %n
  ret i32 %total
plain:
  %b = call i32 @sum(i32 %n, i32 2)
  ret i32 %b
multiplies: ; CHECK: multiplies:
  %c = call i32 @sum(i32 %n, i32 3) ; CHECK-NEXT: call i32 @sum
  %product = mul i32 %c, %n ; CHECK-NEXT: mul
  ret i32 %product ; CHECK-NEXT: {{add i32 .*, %product}}
done:
  ret i32 0
}

define i32 @all_bits(i32 %n, i1 %more) {
entry:
  ; CHECK: phi i32 [ -1, %entry ], [ %both, %again ]
  br i1 %more, label %again, label %done
again:
  %r = call i32 @all_bits(i32 %n, i1 false) ; CHECK-NOT: call
  %both = and i32 %r, %n
  ret i32 %both
done:
  ret i32 7
}

define i32 @result_is_used_twice(i32 %n) {
  %r = call i32 @result_is_used_twice(i32 %n) ; CHECK: %r = call i32 @result_is_used_twice(i32 %n)
  %square = mul i32 %r, %r
  ret i32 %square
}

define i32 @result_is_dropped(i32 %n) {
  %r = call i32 @result_is_dropped(i32 %n) ; CHECK: %r = call i32 @result_is_dropped(i32 %n)
  ret i32 %n
}

define void @struct_is_copied(ptr byval(i32) %struct) {
  call void @struct_is_copied(ptr byval(i32) %struct) ; CHECK: call
  ret void
}

define void @rule_1_barrier_follows_the_call(i32 %n) {
  call void @rule_1_barrier_follows_the_call(i32 %n) ; CHECK: call void @rule_1_barrier_follows_the_call(i32 %n)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
