; RUN: gvn-hoist

declare void @may_exit() nosync memory(none)

define i32 @past_an_inner_branch(i1 %c, i1 %d, ptr %p) {
  br i1 %c, label %left, label %right ; CHECK: load
left: ; CHECK-NEXT: br i1 %c
  br i1 %d, label %detour, label %inner
detour:
  br label %inner
inner:
  %a = load i32, ptr %p ; CHECK-NOT: load
  ret i32 %a
right:
  %b = load i32, ptr %p
  ret i32 %b
}

define i32 @first_of_two_in_an_arm(i1 %c, ptr %p, ptr %any) {
  br i1 %c, label %left, label %right ; CHECK: load
left: ; CHECK-NEXT: br i1 %c
  %a = load i32, ptr %p
  store i32 %a, ptr %any ; CHECK: store
  %reloaded = load i32, ptr %p ; CHECK-NEXT: %reloaded = load i32, ptr %p
  ret i32 %reloaded
right:
  %b = load i32, ptr %p ; CHECK-NOT: = load
  ret i32 %b
}

define i32 @rule_5_thread_may_exit_first(i1 %c, ptr %p, i32 %x) {
  br i1 %c, label %left, label %right ; CHECK: mul
left: ; CHECK-NEXT: br i1 %c
  call void @may_exit()
  %a = load i32, ptr %p ; CHECK: %a = load i32, ptr %p
  %square = mul i32 %x, %x
  ret i32 %a
right:
  %b = load i32, ptr %p ; CHECK: %b = load i32, ptr %p
  %twin = mul i32 %x, %x
  ret i32 %b
}

define i32 @rule_5_loop_may_not_end(i1 %c, i1 %more, ptr %p) {
entry:
  br i1 %c, label %loop, label %right ; CHECK: entry:
loop: ; CHECK-NEXT: br i1 %c
  br i1 %more, label %loop, label %left
left:
  %a = load i32, ptr %p
  ret i32 %a
right:
  %b = load i32, ptr %p
  ret i32 %b
}
