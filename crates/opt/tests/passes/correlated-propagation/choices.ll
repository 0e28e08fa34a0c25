; RUN: cvp
declare void @ints(i32, i32)
declare void @floats(float, float)

define void @extrema(i8 %byte) {
  %x = zext i8 %byte to i32
  %a = call i32 @llvm.smax.i32(i32 %x, i32 -1)
  %b = call i32 @llvm.umax.i32(i32 %x, i32 5)
  %c = call i32 @llvm.umin.i32(i32 255, i32 %x)
  %d = call i32 @llvm.umin.i32(i32 254, i32 %x)
  %next = add i32 %x, 1
  %e = call i32 @llvm.umax.i32(i32 %next, i32 1)
  %f = call i32 @llvm.smin.i32(i32 %next, i32 255)
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %b)
  call void @ints(i32 %c, i32 %d) ; CHECK: @ints(i32 %x, i32 %d)
  call void @ints(i32 %e, i32 %f) ; CHECK: @ints(i32 %next, i32 %f)
  ret void
}

define void @select_of_floats(i1 %c, i1 %d, float %x, float %y) {
  br i1 %c, label %done, label %without
without:
  %known = select i1 %c, float %x, float %y
  %open = select i1 %d, float %x, float %y
  call void @floats(float %known, float %open) ; CHECK: @floats(float %y, float %open)
  br label %done
done:
  ret void
}

define void @one_possibility(i8 %byte) {
  %x = zext i8 %byte to i32
  %nothing = udiv i32 %x, 256
  %bit = udiv i32 %x, 255
  call void @ints(i32 %nothing, i32 %bit) ; CHECK: @ints(i32 0, i32 %bit)
  ret void
}

define i1 @phi_of_the_condition(i1 %c, i1 %d) {
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %same = phi i1 [ true, %entry ], [ %c, %other ]
  %untested = phi i1 [ true, %entry ], [ %d, %other ]
  %r = xor i1 %same, %untested ; CHECK: xor i1 %c, %untested
  ret i1 %r
}

define i32 @default_is_still_possible(i32 %x) {
  %low = and i32 %x, 3
  ; CHECK: switch i32 %low, label %rest [ i32 0, label %zero i32 3, label %three ]
  switch i32 %low, label %rest [ i32 0, label %zero i32 3, label %three i32 4, label %zero ]
zero:
  ret i32 10
three:
  ret i32 13
rest:
  ret i32 12 ; CHECK: ret i32 12
}
