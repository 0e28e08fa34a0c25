; RUN: simplifycfg
declare void @work()

define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else ; CHECK-NOT: br
then:
  %up = add i32 %x, 1
  br label %join
else:
  %down = sub i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %up, %then ], [ %down, %else ] ; CHECK: select i1 %c, i32 %up, i32 %down
  ret i32 %r
}

define void @conjunction(i32 %i, i32 %j, i32 %n) {
entry:
  %a = icmp slt i32 %i, %n
  br i1 %a, label %second, label %done
second:
  %b = icmp slt i32 %j, %n
  br i1 %b, label %then, label %done ; CHECK: select i1 %a, i1 %b, i1 false
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @disjunction_with_inverted_sides(i1 %a, i1 %b) {
entry:
  br i1 %a, label %then, label %second
second:
  ; CHECK: %0 = xor i1 %b, true
  ; CHECK: %1 = select i1 %a, i1 true, i1 %0
  br i1 %b, label %done, label %then ; CHECK: br i1 %1, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
