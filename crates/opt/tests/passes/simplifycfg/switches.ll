; RUN: simplifycfg
declare void @work(i32)

define void @consecutive(i32 %x) {
entry:
  ; CHECK: %0 = sub i32 %x, 3
  ; CHECK: icmp ule i32 %0, 2
  switch i32 %x, label %done [ i32 4, label %then i32 3, label %then i32 5, label %then i32 9, label %done ]
then:
  call void @work(i32 1)
  br label %done
done:
  ret void
}

define void @with_a_gap(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 3, label %then i32 5, label %then ] ; CHECK: switch
then:
  call void @work(i32 1)
  br label %done
done:
  ret void
}

define i32 @chooses_a_value(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %one i32 7, label %seven ] ; CHECK-NOT: switch
one:
  br label %join
seven:
  br label %join
join:
  ; CHECK: select i1 %0, i32 10, i32 0
  ; CHECK: select i1 {{.*}}, i32 70
  %r = phi i32 [ 0, %entry ], [ 10, %one ], [ 70, %seven ]
  ret i32 %r
}

define void @known_case() {
entry:
  switch i32 7, label %one [ i32 1, label %one i32 7, label %seven ]
one:
  call void @work(i32 1)       ; CHECK-NOT: i32 1
  ret void
seven:
  call void @work(i32 7)       ; CHECK: @work(i32 7)
  ret void
}
