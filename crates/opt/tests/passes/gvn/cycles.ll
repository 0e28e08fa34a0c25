; RUN: gvn

; The value goes round the loop through two joins, and is never loaded.
define i32 @stored_in_some_iterations(ptr %p, i1 %c, i1 %more) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %v = load i32, ptr %p ; CHECK: [ 1, %entry ]
  br i1 %c, label %update, label %latch ; CHECK-NOT: load
update:
  store i32 2, ptr %p
  br label %latch
latch: ; CHECK: [ 2, %update ]
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}

define i32 @address_moves_on(ptr %base, i1 %c, i1 %more) {
entry:
  store i32 1, ptr %base
  br label %loop
loop:
  %p = phi ptr [ %base, %entry ], [ %next, %latch ]
  %v = load i32, ptr %p ; CHECK: %v = load i32, ptr %p
  br i1 %c, label %update, label %latch
update:
  store i32 2, ptr %p
  br label %latch
latch:
  %next = getelementptr i8, ptr %p, i64 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}
