; RUN: simplifycfg

declare void @work(i32)
declare i1 @test()

define i32 @target_has_a_phi(i1 %a) {
entry:
  br i1 %a, label %second, label %merge ; CHECK: br i1 %a, label %second, label %done
second:
  %b = call i1 @test()
  br label %merge
merge:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  br i1 %both, label %then, label %done
then:
  call void @work(i32 1)
  br label %done
done:
  %r = phi i32 [ 0, %merge ], [ 1, %then ] ; CHECK: [ 0, %entry ]
  ret i32 %r
}

; `%entry` already leads to `%done`, with another value.
define i32 @edges_would_disagree(i32 %x) {
entry:
  switch i32 %x, label %second [ i32 1, label %merge i32 5, label %done ] ; CHECK: i32 1, label %merge
second:
  %b = call i1 @test()
  br label %merge
merge:
  %both = phi i1 [ false, %entry ], [ %b, %second ] ; CHECK: %both = phi i1 [ false, %entry ], [ %b, %second ]
  br i1 %both, label %then, label %done
then:
  call void @work(i32 1)
  br label %done
done:
  %r = phi i32 [ 0, %merge ], [ 1, %then ], [ 2, %entry ]
  ret i32 %r
}

define void @rule_3_barrier_is_not_copied(i1 %a) {
entry:
  br i1 %a, label %second, label %merge
second:
  %b = call i1 @test()
  br label %merge
merge:
  %both = phi i1 [ false, %entry ], [ %b, %second ] ; CHECK: %both = phi i1 [ false, %entry ], [ %b, %second ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK-NEXT: barrier
  br i1 %both, label %then, label %done ; CHECK-NOT: barrier
then:
  call void @work(i32 1)
  br label %done
done:
  ret void
}

define void @not_into_a_loop(i1 %a, i1 %more) {
entry:
  br i1 %a, label %second, label %merge
second:
  %b = call i1 @test()
  br label %merge
merge:
  %either = phi i1 [ true, %entry ], [ %b, %second ] ; CHECK: %either = phi i1 [ true, %entry ], [ %b, %second ]
  br i1 %either, label %loop, label %done
loop:
  call void @work(i32 1)
  br i1 %more, label %loop, label %done
done:
  ret void
}
