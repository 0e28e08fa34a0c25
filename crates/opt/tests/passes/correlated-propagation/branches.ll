; RUN: cvp

define i32 @nested_test(i32 %x) {
  %small = icmp ult i32 %x, 10
  br i1 %small, label %inner, label %done
inner:                        ; CHECK: inner:
  %implied = icmp slt i32 %x, 20
  br i1 %implied, label %again, label %done ; CHECK-NEXT: br label %again
again:
  %open = icmp ult i32 %x, 9
  %a = select i1 %open, i32 1, i32 2 ; CHECK: select i1 %open
  %b = select i1 %small, i32 %a, i32 3
  ret i32 %b                  ; CHECK: ret i32 %a
done:
  ret i32 0
}

define void @relation_between_variables(i32 %i, i32 %n) {
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %known, label %done
known:
  %a = icmp sge i32 %n, %i
  %unsigned = icmp ult i32 %i, %n
  call void @use(i1 %a, i1 %unsigned) ; CHECK: @use(i1 true, i1 %unsigned)
  br label %done
done:
  ret void
}

define void @assumption_holds_from_there_on(i32 %x) {
  %before = icmp sgt i32 %x, 0
  call void @use(i1 %before, i1 true) ; CHECK: @use(i1 %before, i1 true)
  %large = icmp sgt i32 %x, 5
  call void @llvm.assume(i1 %large)   ; CHECK: @llvm.assume(i1 %large)
  %after = icmp sgt i32 %x, 0
  call void @use(i1 %after, i1 true)  ; CHECK: @use(i1 true, i1 true)
  ret void
}

define void @range_wraps(i8 %x) {
  %high = icmp ugt i8 %x, -7
  br i1 %high, label %known, label %done
known:
  %sum = add i8 %x, 3
  %middle = icmp eq i8 %sum, 100
  %wrapped = icmp ugt i8 %sum, 10
  call void @use(i1 %middle, i1 %wrapped) ; CHECK: @use(i1 false, i1 %wrapped)
  br label %done
done:
  ret void
}

define i32 @switch_loses_cases(i32 %x) {
  %bit = and i32 %x, 1
  switch i32 %bit, label %never [ i32 0, label %even  i32 1, label %odd  i32 2, label %never ]
even:                         ; CHECK: switch i32 %bit, label %even
  ret i32 10
odd:
  ret i32 11
never:
  ret i32 12                  ; CHECK-NOT: ret i32 12
}

define i32 @phi_of_a_known_edge(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %join, label %other
other:
  br label %join
join:
  %same = phi i32 [ 0, %entry ], [ %x, %other ]
  %differs = phi i32 [ 1, %entry ], [ %x, %other ]
  %sum = xor i32 %same, %differs ; CHECK: xor i32 %x, %differs
  ret i32 %sum
}

declare void @use(i1, i1)
