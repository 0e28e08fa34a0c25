; RUN: *
; RUN: -O3

; No pass changes which threads take part in a shuffle or a vote.

define void @not_sunk(i1 %c, i32 %x, ptr %out) {
  %v = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31) ; CHECK: shfl
  br i1 %c, label %then, label %done ; CHECK: br i1
then:
  store i32 %v, ptr %out ; CHECK-NOT: shfl
  br label %done
done:
  ret void
}

define i32 @not_hoisted(i1 %c) {
entry:
  br i1 %c, label %then, label %join ; CHECK-NOT: activemask
then: ; CHECK: br i1
  %mask = call i32 @llvm.nvvm.activemask() ; CHECK: activemask
  br label %join
join:
  %r = phi i32 [ %mask, %then ], [ 0, %entry ]
  ret i32 %r
}

define i32 @twins_in_two_arms(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right ; CHECK: br i1
left:
  %a = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31) ; CHECK: shfl
  br label %join
right:
  %b = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31) ; CHECK: shfl
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define void @repeated_among_fewer_threads(i1 %c, ptr %out) {
  %all = call i32 @llvm.nvvm.activemask() ; CHECK: activemask
  br i1 %c, label %then, label %done
then:
  %few = call i32 @llvm.nvvm.activemask() ; CHECK: activemask
  %others = xor i32 %all, %few
  store i32 %others, ptr %out
  br label %done
done:
  ret void
}

define void @others_need_what_this_thread_ignores(i32 %x) {
  %unused = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31) ; CHECK: shfl
  %constant = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 false) ; CHECK: vote
  ret void
}

define void @stays_in_its_loop(ptr %p) {
entry:
  br label %loop ; CHECK-NOT: activemask
loop: ; CHECK: loop:
  %mask = call i32 @llvm.nvvm.activemask() ; CHECK: activemask
  store volatile i32 %mask, ptr %p
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %done
done:
  ret void
}
