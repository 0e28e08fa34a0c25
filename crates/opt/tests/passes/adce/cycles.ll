; RUN: adce
define void @unread_counter(ptr %p) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ] ; CHECK-NOT: phi
  %next = add i32 %count, 1
  %more = load volatile i1, ptr %p ; CHECK: load volatile
  br i1 %more, label %loop, label %done ; CHECK: br i1 %more
done:
  ret void
}

define void @pointless_branch(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join ; CHECK-NOT: br i1
then:
  %v = load i32, ptr %p
  br label %join
join:
  %unread = phi i32 [ %v, %then ], [ 0, %entry ]
  ret void
}

define i32 @branch_that_chooses(i1 %c) {
entry:
  br i1 %c, label %then, label %join ; CHECK: br i1 %c
then:
  br label %join
join:
  %read = phi i32 [ 1, %then ], [ 0, %entry ]
  ret i32 %read
}

; No load follows, but the host reads it.
define ptx_kernel void @last_store(ptr %out) {
  store i32 1, ptr %out        ; CHECK: store
  ret void
}
