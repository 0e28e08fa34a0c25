; RUN: simplifycfg

declare void @work()

define i32 @only_an_else(i1 %c, i32 %x) {
entry:
  br i1 %c, label %join, label %else ; CHECK-NOT: br
else:
  %third = udiv i32 %x, 3
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %third, %else ] ; CHECK: select i1 %c, i32 %x, i32 %third
  %same = phi i32 [ %x, %entry ], [ %x, %else ] ; CHECK-NOT: select
  %sum = add i32 %r, %same
  ret i32 %sum
}

define i32 @two_divisions(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join ; CHECK: br i1 %c, label %then, label %join
then:
  %third = udiv i32 %x, 3
  %rest = urem i32 %third, 7
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %rest, %then ]
  ret i32 %r
}

define void @long_second_condition(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %done ; CHECK: br i1 %a, label %second, label %done
second:
  %third = udiv i32 %x, 3
  %b = icmp eq i32 %third, 5
  br i1 %b, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @rule_5_second_condition_loads(i1 %is_valid, ptr %p) {
entry:
  br i1 %is_valid, label %second, label %done ; CHECK: br i1 %is_valid, label %second, label %done
second:
  %b = load i1, ptr %p
  br i1 %b, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @exits_of_a_loop_stay_apart(i1 %a, i1 %b) {
entry:
  br label %loop
loop:
  call void @work()
  br i1 %a, label %latch, label %done ; CHECK: br i1 %a, label %latch, label %done
latch:
  br i1 %b, label %loop, label %done ; CHECK: br i1 %b, label %loop, label %done
done:
  ret void
}
