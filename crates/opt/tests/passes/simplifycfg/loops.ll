; RUN: simplifycfg

declare void @work()

define void @header_is_not_threaded(i1 %again) {
entry:
  br label %loop
loop:
  %go = phi i1 [ true, %entry ], [ %again, %body ] ; CHECK: %go = phi i1 [ true, %entry ], [ %again, %body ]
  br i1 %go, label %body, label %done
body:
  call void @work()
  br label %loop
done:
  ret void
}

define void @test_before_a_loop_stays_apart(i1 %a, i1 %b, i1 %more) {
entry:
  br i1 %a, label %second, label %done ; CHECK: br i1 %a, label %second, label %done
second:
  br i1 %b, label %loop, label %done ; CHECK: br i1 %b, label %loop, label %done
loop:
  call void @work()
  br i1 %more, label %loop, label %done
done:
  ret void
}
