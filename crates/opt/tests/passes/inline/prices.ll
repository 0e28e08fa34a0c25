; RUN: inline -inline-threshold=4 -pass-remarks-missed=inline

; Memory accesses cost 2 and calls 5; variables and their markers cost nothing.
; CHECK: missed: `three_stores` is not inlined, because it costs more than the threshold of 4
declare void @work()

define internal void @two_stores(ptr %p) {
  %own = alloca i32
  call void @llvm.lifetime.start.p0(ptr %own)
  store i32 1, ptr %p
  store i32 2, ptr %own
  ret void
}

define internal void @three_stores(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  store i32 3, ptr %p
  ret void
}

define internal void @one_call() {
  call void @work()
  ret void
}

define void @by_kind(ptr %p) {
  call void @two_stores(ptr %p) ; CHECK-NOT: @two_stores
  call void @three_stores(ptr %p) ; CHECK: call void @three_stores(ptr %p)
  call void @one_call() ; CHECK: call void @one_call()
  ret void
}

; The constant earns 5, and the two products of it are free: 8 - 5 is within the threshold, and 10 - 5 is not.
define internal void @powers(ptr %p, i32 %x, i32 %unused) {
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  store i32 1, ptr %p
  store i32 %x, ptr %p
  store i32 %square, ptr %p
  store i32 %cube, ptr %p
  ret void
}

define void @what_folds_is_free(ptr %p, i32 %x) {
  call void @powers(ptr %p, i32 3, i32 %x) ; CHECK-NOT: call
  call void @powers(ptr %p, i32 %x, i32 3) ; CHECK: call void @powers(ptr %p, i32 %x, i32 3)
  ret void
}
