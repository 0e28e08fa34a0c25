; RUN: jump-threading

define i32 @flag(i1 %c, i32 %x) {
  br i1 %c, label %found, label %missing
found:
  br label %join
missing:
  br label %join
join:
  %state = phi i32 [ 1, %found ], [ 0, %missing ]
  %sum = add i32 %x, %state
  %ok = icmp ne i32 %state, 0 ; CHECK-NOT: icmp
  br i1 %ok, label %use, label %skip
use:
  ret i32 %sum                ; CHECK: ret i32 %sum
skip:
  ret i32 -1
}

define void @known_from_the_edge(i32 %x) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %join, label %other ; CHECK: br i1 %small
other:                        ; CHECK: br label %use
  call void @work()
  br label %join
join:
  %modest = icmp ult i32 %x, 20
  br i1 %modest, label %use, label %skip ; CHECK: br i1 %modest
use:
  call void @work()
  ret void
skip:
  ret void
}

define void @not_through_a_loop_header(i1 %again) {
entry:
  br label %loop
loop:
  %go = phi i1 [ true, %entry ], [ %again, %body ] ; CHECK: %go = phi i1 [ true, %entry ]
  br i1 %go, label %body, label %done
body:
  br label %loop
done:
  ret void
}

declare void @work()
