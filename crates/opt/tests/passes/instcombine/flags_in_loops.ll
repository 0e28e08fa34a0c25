; RUN: instcombine
declare void @bytes(i8, i8)
declare void @int(i32)

define void @flag_goes_round_a_loop(i1 %hit, i1 %more) {
entry:
  br label %loop
loop:
  %found = phi i8 [ 0, %entry ], [ %now, %loop ] ; CHECK: %found = phi i1
  %count = phi i8 [ 0, %entry ], [ %next, %loop ] ; CHECK: %count = phi i8 [ 0, %entry ], [ %next, %loop ]
  %now = select i1 %hit, i8 1, i8 %found
  %next = select i1 %hit, i8 2, i8 %count
  br i1 %more, label %loop, label %done
done:
  call void @bytes(i8 %found, i8 %count)
  ret void
}

define void @lane_of_a_vector_that_was_not_loaded(<2 x i32> %a, <2 x i32> %b) {
  %sum = add <2 x i32> %a, %b ; CHECK: %sum = add <2 x i32> %a, %b
  %lane = extractelement <2 x i32> %sum, i32 0 ; CHECK: %lane = extractelement <2 x i32> %sum, i32 0
  call void @int(i32 %lane)
  ret void
}
