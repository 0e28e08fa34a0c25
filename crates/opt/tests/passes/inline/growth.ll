; RUN: inline -inline-growth-budget=120

; At -O3 cost does not matter until the caller has grown by its budget. The last call goes first.
declare void @work()

define internal void @five() alwaysinline {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

define internal void @twenty() alwaysinline {
  call void @five()
  call void @five()
  call void @five()
  call void @five()
  ret void
}

define internal void @hundred(i32 %which) {
  call void @twenty()
  call void @twenty()
  call void @twenty()
  call void @twenty()
  call void @twenty()
  ret void
}

define void @caller() {
  call void @hundred(i32 1) ; CHECK: call void @hundred(i32 1)
  call void @hundred(i32 2) ; CHECK-NOT: @hundred
  ret void
}
