; RUN: deadargelim

; CHECK: define internal i32 @result_is_used(i32 %x)
define internal i32 @result_is_used(i32 %x, i32 %ignored) {
  ret i32 %x
}

; CHECK: define internal void @trades_places(i32 %a, i32 %b)
define internal void @trades_places(i32 %a, i32 %b) {
  call void @trades_places(i32 %b, i32 %a)
  ret void
}

; CHECK: define internal i32 @in_a_table(i32 %ignored)
@table = addrspace(1) global ptr @in_a_table
define internal i32 @in_a_table(i32 %ignored) {
  ret i32 0
}

define i32 @caller() {
  call void @trades_places(i32 1, i32 2)
  %unused = call i32 @result_is_used(i32 1, i32 2)
  %used = call i32 @result_is_used(i32 3, i32 4) ; CHECK: %used = call i32 @result_is_used(i32 3)
  ret i32 %used
}
