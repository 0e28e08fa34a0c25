; RUN: gvn-sink
declare void @ints(i32, i32)

define i32 @same_load(i1 %c, ptr %p) {
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p
  br label %join
right:
  %b = load i32, ptr %p
  br label %join
join: ; CHECK: join:
  %r = phi i32 [ %a, %left ], [ %b, %right ] ; CHECK-NEXT: load i32, ptr %p
  ret i32 %r
}

define i32 @constants_differ(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right
left:
  %a = udiv i32 %x, 3 ; CHECK: %a = udiv i32 %x, 3
  br label %join
right:
  %b = udiv i32 %x, 5 ; CHECK: %b = udiv i32 %x, 5
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define i32 @phi_would_be_wider(i1 %c, i64 %x, i64 %y) {
  br i1 %c, label %left, label %right
left:
  %a = trunc i64 %x to i32 ; CHECK: %a = trunc i64 %x to i32
  br label %join
right:
  %b = trunc i64 %y to i32 ; CHECK: %b = trunc i64 %y to i32
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define i32 @operations_differ(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %left, label %right
left:
  %a = add i32 %x, %y ; CHECK: %a = add i32 %x, %y
  br label %join
right:
  %b = sub i32 %x, %y ; CHECK: %b = sub i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define void @feed_different_phis(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %x ; CHECK: %a = mul i32 %x, %x
  br label %join
right:
  %b = mul i32 %x, %x ; CHECK: %b = mul i32 %x, %x
  br label %join
join:
  %first = phi i32 [ %a, %left ], [ %y, %right ]
  %second = phi i32 [ %y, %left ], [ %b, %right ]
  call void @ints(i32 %first, i32 %second)
  ret void
}

declare i32 @pure(i32) nosync willreturn memory(none)
define i32 @arguments_differ(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %left, label %right
left:
  %a = call i32 @pure(i32 %x) ; CHECK: %a = call i32 @pure(i32 %x)
  br label %join
right:
  %b = call i32 @pure(i32 %y) ; CHECK: %b = call i32 @pure(i32 %y)
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define void @not_into_a_loop(ptr %p) {
entry:
  store i32 1, ptr %p ; CHECK: store i32 1, ptr %p
  br label %loop
loop:
  store i32 2, ptr %p ; CHECK: store i32 2, ptr %p
  br label %loop
}
