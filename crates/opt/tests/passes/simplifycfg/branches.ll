; RUN: simplifycfg
declare void @work(i32)

define void @constant_condition() {
entry:
  br i1 true, label %then, label %else
then:                          ; CHECK: entry:
  call void @work(i32 1)       ; CHECK-NEXT: @work(i32 1)
  br label %join               ; CHECK-NEXT: ret void
else:                          ; CHECK-NOT: @work
  call void @work(i32 2)
  br label %join
join:
  ret void
}

; Above 10 is above 5, but need not be above 20.
define void @decided_earlier(i32 %x) {
entry:
  %above10 = icmp sgt i32 %x, 10
  br i1 %above10, label %first, label %done
first:
  call void @work(i32 1)       ; CHECK: @work(i32 1)
  %above5 = icmp sgt i32 %x, 5
  br i1 %above5, label %second, label %done
second:
  call void @work(i32 2)       ; CHECK-NEXT: @work(i32 2)
  %above20 = icmp sgt i32 %x, 20
  br i1 %above20, label %third, label %done ; CHECK: br i1 %above20
third:
  call void @work(i32 3)
  br label %done
done:
  ret void
}

define void @never_entered(i1 %c) {
entry:
  br i1 %c, label %never, label %done ; CHECK-NOT: br
never:
  unreachable
done:
  ret void
}

define void @traps_first(i1 %c) {
entry:
  br i1 %c, label %fail, label %done ; CHECK: br i1 %c
fail:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

; `a && f()`: the path on which `a` is false goes straight to the end.
declare i1 @test()
define void @short_circuit(i1 %a) {
entry:
  br i1 %a, label %second, label %merge ; CHECK: br i1 %a, label %second, label %done
second:
  %b = call i1 @test()
  br label %merge
merge:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  br i1 %both, label %then, label %done ; CHECK: br i1 %b, label %then, label %done
then:
  call void @work(i32 1)
  br label %done
done:
  ret void
}

; The empty block is what tells the phi's two inputs apart.
define i32 @needed_edge(i32 %x) {
entry:
  switch i32 %x, label %busy [ i32 1, label %empty i32 5, label %join ]
busy:
  call void @work(i32 1)
  br label %join
empty:                         ; CHECK: empty:
  br label %join
join:
  %r = phi i32 [ 1, %empty ], [ 2, %entry ], [ 3, %busy ]
  ret i32 %r
}
