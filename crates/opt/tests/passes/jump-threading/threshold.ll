; RUN: jump-threading -jump-threading-threshold=1

declare void @work()

define void @short(i1 %c) {
entry:
  br i1 %c, label %left, label %join ; CHECK: br i1 %c
left:
  br label %join
join:
  call void @work()
  br i1 %c, label %use, label %skip ; CHECK-NOT: br i1
use:
  ret void
skip:
  ret void
}

define void @long(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  call void @work()
  call void @work()
  br i1 %c, label %use, label %skip ; CHECK: br i1 %c, label %use, label %skip
use:
  ret void
skip:
  ret void
}
