; RUN: simplifycfg
; RUN: speculative-execution
; RUN: instcombine
; RUN: adce
; Nothing here may leave its branch: each could fault, or involves other threads.
define i32 @load(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:                          ; CHECK: then:
  %v = load i32, ptr %p        ; CHECK-NEXT: load
  br label %join
join:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  ret i32 %r
}

define i32 @division(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:                          ; CHECK: then:
  %v = sdiv i32 %x, %y         ; CHECK-NEXT: sdiv
  br label %join
join:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  ret i32 %r
}

define void @store(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:                          ; CHECK: then:
  store i32 1, ptr %p          ; CHECK-NEXT: store
  br label %join
join:
  ret void
}

define i32 @active_mask(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:                          ; CHECK: then:
  %v = call i32 @llvm.nvvm.activemask() ; CHECK-NEXT: activemask
  br label %join
join:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  ret i32 %r
}

define void @barriers_on_both_sides(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:                          ; CHECK: then:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK-NEXT: barrier
  br label %join
else:                          ; CHECK: else:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK-NEXT: barrier
  br label %join
join:
  ret void
}

define void @unused_vote(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:                          ; CHECK: then:
  %v = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %c) ; CHECK-NEXT: vote
  br label %join
join:
  ret void
}
