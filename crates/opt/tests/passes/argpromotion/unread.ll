; RUN: argpromotion
; Pointers that are derived from the parameter, but never read, do not keep it.

define internal i32 @stepped_in_a_loop(ptr %p, i1 %again) noinline {
entry:
  %v = load i32, ptr %p ; CHECK-NOT: load
  br label %loop
loop:
  %cursor = phi ptr [ %p, %entry ], [ %next, %loop ] ; CHECK: %cursor = phi ptr [ poison, %entry ]
  %next = getelementptr i8, ptr %cursor, i64 4
  br i1 %again, label %loop, label %done
done:
  ret i32 %v
}

define internal i32 @selected(ptr %p, ptr %other, i1 %which) noinline {
  %v = load i32, ptr %p ; CHECK-NOT: load
  %either = select i1 %which, ptr %p, ptr %other ; CHECK: select i1 %which, ptr poison, ptr %other
  ret i32 %v
}

define ptx_kernel void @kernel(ptr %p, ptr %other, i1 %flag) {
  %a = call i32 @stepped_in_a_loop(ptr %p, i1 %flag) ; CHECK: @stepped_in_a_loop(i1 %flag, i32
  %b = call i32 @selected(ptr %p, ptr %other, i1 %flag) ; CHECK: @selected(ptr %other, i1 %flag, i32
  ret void
}
