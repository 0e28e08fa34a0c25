; RUN: sccp
declare void @ints(i32, i32)
declare void @int(i32)
declare void @float(float)

define void @selects(i1 %c, i32 %x) {
  %three = add i32 1, 2
  %first = select i1 true, i32 %three, i32 %x
  %second = select i1 false, i32 %three, i32 %x
  %alike = select i1 %c, i32 %three, i32 3
  %unlike = select i1 %c, i32 %three, i32 4
  call void @ints(i32 %first, i32 %second) ; CHECK: @ints(i32 3, i32 %second)
  call void @ints(i32 %alike, i32 %unlike) ; CHECK: @ints(i32 3, i32 %unlike)
  ret void
}

define void @one_constant_decides(i32 %x, float %y) {
  %none = and i32 %x, 0
  %some = and i32 %x, 1
  %all = or i32 -1, %x
  %same = or i32 0, %x
  %product = mul i32 %x, 0
  %may_be_nan = fmul float %y, 0.0
  call void @ints(i32 %none, i32 %some) ; CHECK: @ints(i32 0, i32 %some)
  call void @ints(i32 %all, i32 %same) ; CHECK: @ints(i32 -1, i32 %same)
  call void @int(i32 %product) ; CHECK: @int(i32 0)
  call void @float(float %may_be_nan) ; CHECK: @float(float %may_be_nan)
  ret void
}

define i32 @switch_on_a_constant() {
entry:
  %k = shl i32 1, 2
  switch i32 %k, label %join [ i32 4, label %four ] ; CHECK-NOT: switch
four:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 7, %four ]
  ret i32 %r ; CHECK: ret i32 7
}
