; RUN: loop-rotate
define void @fill(ptr %p, i32 %n) {
entry:
  ; CHECK: icmp slt i32 0, %n
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  ; CHECK: store volatile
  ; CHECK: icmp slt i32 %next, %n
  ; CHECK-NEXT: label %body, label %done
  store volatile i32 %i, ptr %p, align 4
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

; GPU rule 2: a vote in the header is not copied.
define void @until_all_agree(ptr %p) {
entry:
  ; CHECK-NOT: vote
  ; CHECK: test:
  br label %test
test:
  %wish = load volatile i1, ptr %p, align 1
  %more = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %wish)
  br i1 %more, label %body, label %done
body:
  store volatile i32 0, ptr %p, align 4
  br label %test
done:
  ret void
}
