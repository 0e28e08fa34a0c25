; RUN: loop-rotate

define void @first_test_is_known(ptr %p) {
entry: ; CHECK: entry:
  br label %test ; CHECK-NEXT: br label %body
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 100
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

define void @tests_at_its_bottom_already(ptr %p, i32 %n) {
  ; CHECK-NOT: icmp
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @header_is_too_large(ptr %p, i32 %n) {
  ; CHECK-NOT: div
entry:
  br label %loop
loop: ; CHECK: loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %row = sdiv i32 %i, %n
  %column = srem i32 %i, %n
  %more = icmp slt i32 %row, %column
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
