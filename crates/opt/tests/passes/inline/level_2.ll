; RUN: inline -O2

; At -O2 the threshold is 225, which is forty-five calls.
declare void @work()

define internal void @five() alwaysinline {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

define internal void @fifteen() alwaysinline {
  call void @five()
  call void @five()
  call void @five()
  ret void
}

define internal void @forty_five() {
  call void @fifteen()
  call void @fifteen()
  call void @fifteen()
  ret void
}

define internal void @forty_six() {
  call void @forty_five()
  call void @work()
  ret void
}

define void @caller() {
  call void @forty_five() ; CHECK-NOT: @forty_five
  call void @forty_six() ; CHECK: call void @forty_six()
  ret void
}
