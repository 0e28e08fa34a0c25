; RUN: inline -O1

; At -O1 the threshold is 100, which is twenty calls.
declare void @work()

define internal void @ten() alwaysinline {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

define internal void @twenty() {
  call void @ten()
  call void @ten()
  ret void
}

define internal void @twenty_one() {
  call void @twenty()
  call void @work()
  ret void
}

define void @caller() {
  call void @twenty() ; CHECK-NOT: @twenty()
  call void @twenty_one() ; CHECK: call void @twenty_one()
  ret void
}
