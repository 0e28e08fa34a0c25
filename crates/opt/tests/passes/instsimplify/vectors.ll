; RUN: instsimplify
declare void @ints(i32, i32)
declare void @int(i32)
declare void @vectors(<2 x i32>, <2 x i32>)

define void @lanes(<4 x i32> %v, i32 %x, i32 %y) {
  %one = insertelement <4 x i32> %v, i32 %x, i32 0
  %two = insertelement <4 x i32> %one, i32 %y, i32 1
  %partly = insertelement <4 x i32> zeroinitializer, i32 %x, i32 0
  %earlier = extractelement <4 x i32> %two, i32 0
  %untouched = extractelement <4 x i32> %two, i32 2
  %constant = extractelement <4 x i32> %partly, i32 3
  call void @ints(i32 %earlier, i32 %untouched) ; CHECK: @ints(i32 %x, i32 %untouched)
  call void @int(i32 %constant) ; CHECK: @int(i32 0)
  ret void
}

define void @put_together_again(<2 x i32> %v, <2 x i32> %other) {
  %x = extractelement <2 x i32> %v, i32 0
  %y = extractelement <2 x i32> %v, i32 1
  %first = insertelement <2 x i32> poison, i32 %x, i32 0
  %whole = insertelement <2 x i32> %first, i32 %y, i32 1
  %repeated = insertelement <2 x i32> %first, i32 %x, i32 1
  %put_back = insertelement <2 x i32> %v, i32 %y, i32 1
  %mixed = insertelement <2 x i32> %other, i32 %y, i32 1
  call void @vectors(<2 x i32> %whole, <2 x i32> %repeated) ; CHECK: @vectors(<2 x i32> %v, <2 x i32> %repeated)
  call void @vectors(<2 x i32> %put_back, <2 x i32> %mixed) ; CHECK: @vectors(<2 x i32> %v, <2 x i32> %mixed)
  ret void
}

define void @zeros(<2 x i32> %v) {
  %first = insertelement <2 x i32> %v, i32 0, i32 0
  %both = insertelement <2 x i32> %first, i32 0, i32 1
  %only_last = insertelement <2 x i32> %v, i32 0, i32 1
  call void @vectors(<2 x i32> %both, <2 x i32> %only_last) ; CHECK: @vectors(<2 x i32> zeroinitializer, <2 x i32> %only_last)
  ret void
}
