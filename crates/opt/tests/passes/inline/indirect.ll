; RUN: inline

define internal i32 @identity(i32 %x) {
  ret i32 %x
}

define internal void @calls_three_ways(ptr %function) {
  %a = call i32 %function(i32 1)
  %b = call i32 %function(i64 2)
  %c = call i64 %function(i32 3)
  ret void
}

define void @only_the_right_signature_is_inlined() {
  ; CHECK-NOT: (i32 1)
  ; CHECK: (i64 2)
  ; CHECK-NEXT: (i32 3)
  call void @calls_three_ways(ptr @identity)
  ret void
}
