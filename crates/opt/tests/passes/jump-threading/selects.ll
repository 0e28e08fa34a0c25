; RUN: jump-threading

declare void @work()

define i32 @first_arm_is_picked(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %left, label %join
left: ; CHECK: left:
  call void @work()
  br label %join ; CHECK: br label %small
join:
  %which = phi i1 [ %d, %entry ], [ true, %left ] ; CHECK: {{phi i1 \[ %d, %entry \]$}}
  %chosen = select i1 %which, i32 1, i32 %x
  %is_small = icmp ult i32 %chosen, 10
  br i1 %is_small, label %small, label %large ; CHECK: br i1 %is_small
small:
  ret i32 1
large:
  ret i32 0
}
