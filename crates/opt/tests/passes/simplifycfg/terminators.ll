; RUN: simplifycfg

declare void @work(i32)

define void @one_target(i1 %c) {
entry:
  br i1 %c, label %done, label %done ; CHECK-NOT: br
done:
  ret void
}

define void @false_side_is_never_entered(i1 %c) {
entry:
  br i1 %c, label %done, label %never ; CHECK-NOT: br
never:
  unreachable
done:
  ret void
}

define void @default_is_never_entered(i32 %x) {
entry:
  ; CHECK: icmp eq i32 %x, 1
  ; CHECK-NEXT: label %one, label %two
  switch i32 %x, label %never [ i32 1, label %one i32 7, label %never i32 2, label %two ]
one:
  call void @work(i32 1)
  ret void
two:
  call void @work(i32 2)
  ret void
never: ; CHECK-NOT: unreachable
  unreachable
}

define void @default_traps(i32 %x) {
entry:
  switch i32 %x, label %fail [ i32 1, label %one i32 2, label %two ] ; CHECK: switch i32 %x, label %fail
one:
  call void @work(i32 1)
  ret void
two:
  call void @work(i32 2)
  ret void
fail:
  call void @llvm.trap()
  unreachable
}

define i32 @too_many_selects(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %a i32 3, label %b i32 5, label %c ] ; CHECK: switch
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %first = phi i32 [ 0, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %c ]
  %second = phi i32 [ 4, %entry ], [ 5, %a ], [ 6, %b ], [ 7, %c ]
  %sum = add i32 %first, %second
  ret i32 %sum
}
