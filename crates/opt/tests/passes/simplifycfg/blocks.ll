; RUN: simplifycfg

declare void @work(i32)

define void @empty_block_is_skipped(i1 %c) {
entry:
  br i1 %c, label %empty, label %busy ; CHECK: br i1 %c, label %join, label %busy
empty: ; CHECK-NOT: empty:
  br label %join
busy:
  call void @work(i32 1)
  br label %join
join:
  call void @work(i32 2)
  ret void
}

define i32 @phis_of_an_empty_block_move_on(i32 %x) {
entry:
  switch i32 %x, label %a [ i32 1, label %b i32 5, label %c ]
a:
  call void @work(i32 1)
  br label %inner
b:
  call void @work(i32 2)
  br label %inner
inner: ; CHECK-NOT: inner:
  %first = phi i32 [ 1, %a ], [ 2, %b ]
  br label %outer
c:
  call void @work(i32 3)
  br label %outer
outer:
  %second = phi i32 [ %first, %inner ], [ 3, %c ] ; CHECK: %second = phi i32 [ 2, %b ], [ 3, %c ], [ 1, %a ]
  ret i32 %second
}

define i32 @phi_is_used_further_on(i1 %c, i1 %more) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @work(i32 1)
  br label %merge
b:
  call void @work(i32 2)
  br label %merge
merge: ; CHECK: merge:
  %start = phi i32 [ 1, %a ], [ 2, %b ] ; CHECK-NEXT: %start = phi i32 [ 1, %a ], [ 2, %b ]
  br label %loop
loop:
  call void @work(i32 %start)
  br i1 %more, label %loop, label %done
done:
  ret i32 %start
}

define i32 @both_ways_agree(i32 %x) {
entry:
  switch i32 %x, label %busy [ i32 1, label %empty i32 5, label %join ] ; CHECK: i32 1, label %join
busy:
  call void @work(i32 1)
  br label %join
empty: ; CHECK-NOT: empty:
  br label %join
join:
  %r = phi i32 [ 2, %empty ], [ 2, %entry ], [ 3, %busy ]
  ret i32 %r
}

define void @preheader_and_latch_stay(i1 %c, i1 %more) {
entry:
  br i1 %c, label %preheader, label %done
preheader: ; CHECK: preheader:
  br label %loop
loop:
  call void @work(i32 1)
  br i1 %more, label %latch, label %done
latch: ; CHECK: latch:
  br label %loop
done:
  ret void
}

define void @unreachable_cycle(i1 %c) {
entry:
  ret void ; CHECK: ret void
never: ; CHECK-NOT: @work
  call void @work(i32 1)
  br label %never
}

define void @loop_is_cut_off(i1 %c) {
entry:
  br i1 false, label %loop, label %done ; CHECK-NOT: @work
loop:
  call void @work(i32 1)
  br i1 %c, label %loop, label %done
done:
  ret void
}
