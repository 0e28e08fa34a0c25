; RUN: inline,always-inline -inline-repeat-budget=300

; The budget holds two copies of each of the large functions here, and not three.
define internal i32 @five(i32 %r0) alwaysinline {
  %r1 = mul i32 %r0, %r0
  %r2 = mul i32 %r1, %r1
  %r3 = mul i32 %r2, %r2
  %r4 = mul i32 %r3, %r3
  %r5 = mul i32 %r4, %r4
  ret i32 %r5
}

define internal i32 @twenty_five(i32 %r0) alwaysinline {
  %r1 = call i32 @five(i32 %r0)
  %r2 = call i32 @five(i32 %r1)
  %r3 = call i32 @five(i32 %r2)
  %r4 = call i32 @five(i32 %r3)
  %r5 = call i32 @five(i32 %r4)
  ret i32 %r5
}

define internal i32 @routine(i32 %r0, i32 %k) alwaysinline "warpcc-library"="true" {
entry:
  %is_easy = icmp eq i32 %k, 2
  br i1 %is_easy, label %easy, label %hard
easy:
  ret i32 %r0
hard:
  %r1 = call i32 @twenty_five(i32 %r0)
  %r2 = call i32 @twenty_five(i32 %r1)
  %r3 = call i32 @twenty_five(i32 %r2)
  %r4 = call i32 @twenty_five(i32 %r3)
  ret i32 %r4
}

define internal i32 @forced(i32 %x, i32 %k) alwaysinline {
  %r = call i32 @routine(i32 %x, i32 %k)
  ret i32 %r
}

define internal i32 @stores(i32 %x, ptr %p) alwaysinline "warpcc-library"="true" {
  %r = call i32 @routine(i32 %x, i32 %x)
  store i32 %r, ptr %p
  ret i32 %r
}

define i32 @many(i32 %r0, i32 %k) {
  %r1 = call i32 @routine(i32 %r0, i32 %k) ; CHECK: call i32 @routine(i32 %r0, i32 %k)
  %r2 = call i32 @routine(i32 %r1, i32 %k) ; CHECK: call i32 @routine(i32 %r1, i32 %k)
  %r3 = call i32 @routine(i32 %r2, i32 3)  ; CHECK: call i32 @routine(i32 %r2, i32 3)
  %r4 = call i32 @routine(i32 %r3, i32 2)  ; CHECK-NOT: call
  ret i32 %r4
}

define i32 @few_costly(i32 %r0, i32 %k) {
  ; CHECK-NOT: call
  %r1 = call i32 @routine(i32 %r0, i32 %k)
  %r2 = call i32 @routine(i32 %r1, i32 %k)
  %r3 = call i32 @routine(i32 %r2, i32 2)
  ret i32 %r3
}

define i32 @users_own(i32 %r0, i32 %k) {
  ; CHECK-NOT: call
  %r1 = call i32 @forced(i32 %r0, i32 %k)
  %r2 = call i32 @forced(i32 %r1, i32 %k)
  %r3 = call i32 @forced(i32 %r2, i32 %k)
  ret i32 %r3
}

define i32 @through_memory(i32 %r0, ptr %p) {
  ; CHECK-NOT: call
  %r1 = call i32 @stores(i32 %r0, ptr %p)
  %r2 = call i32 @stores(i32 %r1, ptr %p)
  %r3 = call i32 @stores(i32 %r2, ptr %p)
  ret i32 %r3
}
