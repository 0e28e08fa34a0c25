; RUN: gvn
declare void @ints(i32, i32)

define i32 @on_every_path(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %left, label %right
left:
  %a = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  br label %join
right:
  %b = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  br label %join
join:
  %again = call i32 @llvm.smax.i32(i32 %x, i32 %y) ; CHECK: %again = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %again
}

define i32 @two_paths_lack_it(i32 %k, i32 %x) {
  switch i32 %k, label %has [ i32 0, label %lacks i32 1, label %lacks_too ]
has:
  %a = mul i32 %x, %x
  br label %join
lacks:
  br label %join
lacks_too:
  br label %join
join:
  %again = mul i32 %x, %x ; CHECK: %again = mul i32 %x, %x
  ret i32 %again
}

define void @no_edge_is_split_for_an_if(i1 %c, i32 %x, ptr %p) {
  br i1 %c, label %has, label %join
has:
  %a = mul i32 %x, %x
  store i32 %a, ptr %p
  br label %join
join:
  %again = mul i32 %x, %x ; CHECK: %again = mul i32 %x, %x
  %loaded = load i32, ptr %p ; CHECK: %loaded = load i32, ptr %p
  ret void
}

define void @folds_into_its_user(i1 %c, i32 %x, float %y) {
  br i1 %c, label %has, label %lacks
has:
  %a = add i32 %x, 1
  %b = fmul float %y, %y
  br label %join
lacks:
  br label %join
join:
  %offset = add i32 %x, 1 ; CHECK: %offset = add i32 %x, 1
  %product = fmul float %y, %y ; CHECK: %product = fmul float %y, %y
  ret void
}

define i32 @load_moves_to_the_path_that_lacks_it(i1 %c, ptr %p, ptr %q) {
  br i1 %c, label %has, label %lacks
has:
  store i32 1, ptr %p
  br label %join
lacks: ; CHECK: lacks:
  br label %join ; CHECK-NEXT: load i32, ptr %q
join:
  %either = phi ptr [ %p, %has ], [ %q, %lacks ]
  %v = load i32, ptr %either ; CHECK: %v = phi i32 [ 1, %has ]
  ret i32 %v
}

define i32 @nested_joins(i1 %c, i1 %d, ptr %p) {
  br i1 %c, label %fork, label %third
fork:
  br i1 %d, label %first, label %second
first:
  store i32 1, ptr %p
  br label %inner
second:
  store i32 2, ptr %p
  br label %inner
inner: ; CHECK: phi i32 [ 1, %first ], [ 2, %second ]
  br label %outer
third:
  store i32 3, ptr %p
  br label %outer
outer:
  br label %later ; CHECK: [ 3, %third ]
later:
  %v = load i32, ptr %p ; CHECK-NOT: load
  ret i32 %v
}

; Only a load in the join's own block is certain to follow the path that lacks it.
define i32 @rule_5_load_is_under_another_test(i1 %c, i1 %is_valid, ptr %p) {
  br i1 %c, label %has, label %lacks
has:
  store i32 1, ptr %p
  br label %join
lacks:
  br label %join ; CHECK-NOT: load
join:
  br i1 %is_valid, label %read, label %skip ; CHECK: br i1 %is_valid, label %read, label %skip
read:
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret i32 %v
skip:
  ret i32 0
}

define void @twin_phis_show_in_a_second_walk(i32 %x, i1 %more) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %first, %loop ]
  %b = phi i32 [ 0, %entry ], [ %second, %loop ]
  %other = phi i32 [ 1, %entry ], [ %second, %loop ]
  call void @ints(i32 %b, i32 %other) ; CHECK: @ints(i32 %a, i32 %other)
  %first = mul i32 %x, %x
  %second = mul i32 %x, %x
  br i1 %more, label %loop, label %done
done:
  ret void
}
