; RUN: instcombine
declare void @bytes(i8, i8)
declare void @byte(i8)
declare void @int(i32)
declare void @ints(i32, i32)

define i8 @condition_through_a_select(i1 %c, i1 %d, i1 %e) {
entry:
  %unset = freeze i8 poison
  %byte = zext i1 %d to i8
  br i1 %c, label %then, label %join
then:
  %chosen = select i1 %e, i8 %byte, i8 0 ; CHECK: select i1 %e, i1 %d, i1 false
  br label %join
join:
  %flag = phi i8 [ %unset, %entry ], [ %chosen, %then ] ; CHECK: phi i1
  br label %done
done:
  ret i8 %flag
}

define void @bytes_that_are_no_conditions(i1 %c, i1 %d, i8 %unknown) {
entry:
  %byte = zext i1 %d to i8
  %word = zext i1 %d to i32
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %flag = phi i8 [ 1, %entry ], [ %byte, %then ] ; CHECK: %flag = phi i1 [ true, %entry ], [ %d, %then ]
  %two = phi i8 [ 2, %entry ], [ %byte, %then ] ; CHECK: %two = phi i8 [ 2, %entry ], [ %byte, %then ]
  %any = phi i8 [ %unknown, %entry ], [ %byte, %then ] ; CHECK: %any = phi i8 [ %unknown, %entry ], [ %byte, %then ]
  %count = phi i32 [ 1, %entry ], [ %word, %then ] ; CHECK: %count = phi i32 [ 1, %entry ], [ %word, %then ]
  call void @bytes(i8 %flag, i8 %two)
  call void @byte(i8 %any)
  call void @int(i32 %count)
  ret void
}

define void @reinterpreted(i1 %c, float %x, <2 x half> %pair) {
entry:
  %bits = bitcast float %x to i32
  %pair_bits = bitcast <2 x half> %pair to i32
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %number = phi i32 [ 1065353216, %entry ], [ %bits, %then ] ; CHECK: %number = phi float [ 1.0, %entry ], [ %x, %then ]
  %zeros = phi i32 [ 0, %entry ], [ %pair_bits, %then ] ; CHECK: %zeros = phi <2 x half> [ zeroinitializer, %entry ], [ %pair, %then ]
  %no_such_constant = phi i32 [ 7, %entry ], [ %pair_bits, %then ] ; CHECK: %no_such_constant = phi i32 [ 7, %entry ], [ %pair_bits, %then ]
  %two_types = phi i32 [ %bits, %entry ], [ %pair_bits, %then ] ; CHECK: %two_types = phi i32 [ %bits, %entry ], [ %pair_bits, %then ]
  call void @ints(i32 %number, i32 %zeros)
  call void @ints(i32 %no_such_constant, i32 %two_types)
  ret void
}

; Where the shift is too far, the select is still some fixed value.
define i32 @unset_arm(i1 %c, i32 %n) {
  %unset = freeze i32 poison
  %bit = shl i32 1, %n
  %chosen = select i1 %c, i32 %bit, i32 %unset ; CHECK: %chosen = freeze i32 %bit
  ret i32 %chosen
}

define void @unset_value(i32 %x) {
  %computed_with = freeze i32 poison
  %sum = add i32 %x, %computed_with
  %passed_on = freeze i32 poison ; CHECK: %passed_on = freeze i32 poison
  call void @ints(i32 %sum, i32 %passed_on) ; CHECK: @ints(i32 %x, i32 %passed_on)
  ret void
}
