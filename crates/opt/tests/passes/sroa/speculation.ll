; RUN: sroa

define i32 @field_of_a_choice(i1 %c, i32 %x, i32 %y) {
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  %in_a = getelementptr i8, ptr %a, i64 4
  %in_b = getelementptr i8, ptr %b, i64 4
  store i32 %x, ptr %in_a
  store i32 %y, ptr %in_b
  %p = select i1 %c, ptr %a, ptr %b
  %field = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %field ; CHECK: select i1 %c, i32 %x, i32 %y
  ret i32 %v
}

define i32 @other_side_was_just_loaded(i1 %c, ptr %other) {
entry:
  %a = alloca i32 ; CHECK-NOT: alloca
  store i32 7, ptr %a
  %first = load i32, ptr %other
  br label %next
next:
  %p = select i1 %c, ptr %other, ptr %a
  %v = load i32, ptr %p ; CHECK: {{select i1 %c, i32 .*, i32 7}}
  ret i32 %v
}

define i32 @rule_5_volatile(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  %p = select i1 %c, ptr %a, ptr %b ; CHECK: %p = select i1 %c, ptr %a, ptr %b
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define i32 @store_to_another_variable(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  %apart = alloca i32
  store i32 7, ptr %a
  br i1 %c, label %outside, label %join
outside:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %outside ] ; CHECK: phi i32 [ 7, %entry ]
  store volatile i32 0, ptr %apart
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @store_to_the_same_variable(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  br i1 %c, label %outside, label %join
outside:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %outside ] ; CHECK: %p = phi ptr [ %a, %entry ], [ %other, %outside ]
  store i32 0, ptr %a
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret i32 %v
}

define i32 @rule_1_barrier_before_the_load(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  br i1 %c, label %outside, label %join
outside:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %outside ] ; CHECK: %p = phi ptr [ %a, %entry ], [ %other, %outside ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret i32 %v
}

define i32 @rule_5_edge_may_not_be_taken(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  br i1 %c, label %join, label %own ; CHECK-NOT: load
own:
  br label %join
join:
  %p = phi ptr [ %other, %entry ], [ %a, %own ] ; CHECK: %p = phi ptr [ %other, %entry ], [ %a, %own ]
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  ret i32 %v
}
