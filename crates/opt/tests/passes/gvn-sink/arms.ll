; RUN: gvn-sink

define void @chain(i1 %c, ptr %p, float %x, float %y, float %z) {
  br i1 %c, label %left, label %right
left:                         ; CHECK: left:
  %a = fadd float %x, %z      ; CHECK-NEXT: br label
  store float %a, ptr %p
  br label %join
right:
  %b = fadd float %y, %z
  store float %b, ptr %p
  br label %join
join:                         ; CHECK: phi float [ %x, %left ], [ %y, %right ]
  ret void                    ; CHECK-NEXT: fadd
}

define i32 @two_operands_differ(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %left, label %right
left:
  %a = sub i32 %x, %y         ; CHECK: %a = sub i32 %x, %y
  br label %join
right:
  %b = sub i32 %y, %x         ; CHECK: %b = sub i32 %y, %x
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define void @rules_1_and_2_barrier_stays_and_holds_back_the_store(i1 %c, ptr %p) {
  br i1 %c, label %left, label %right
left:                         ; CHECK: left:
  store i32 1, ptr %p         ; CHECK-NEXT: store
  call void @llvm.nvvm.bar.warp.sync(i32 -1) ; CHECK-NEXT: bar.warp.sync
  br label %join
right:
  store i32 2, ptr %p
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %join
join:
  ret void
}

define void @rule_4_addresses_differ(i1 %c, ptr %p, ptr %q) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p         ; CHECK: store i32 1, ptr %p
  br label %join
right:
  store i32 1, ptr %q         ; CHECK: store i32 1, ptr %q
  br label %join
join:
  ret void
}

define void @rule_5_volatile(i1 %c, ptr %p) {
  br i1 %c, label %left, label %right
left:
  store volatile i32 1, ptr %p ; CHECK: store volatile i32 1
  br label %join
right:
  store volatile i32 2, ptr %p ; CHECK: store volatile i32 2
  br label %join
join:
  ret void
}

define void @rule_5_a_third_path_does_not_store(i32 %k, ptr %p) {
  switch i32 %k, label %join [ i32 0, label %left  i32 1, label %right ]
left:
  store i32 1, ptr %p
  br label %join
right:
  store i32 2, ptr %p
  br label %join
join:                         ; CHECK: join:
  ret void                    ; CHECK-NEXT: ret void
}
