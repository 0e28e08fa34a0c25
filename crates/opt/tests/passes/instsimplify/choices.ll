; RUN: instsimplify
declare void @ints(i32, i32)
declare void @bools(i1, i1)
declare void @pointer(ptr)
declare void @int(i32)

define void @selects(i1 %c, i32 %x, i32 %y) {
  %first = select i1 true, i32 %x, i32 %y
  %second = select i1 false, i32 %x, i32 %y
  %alike = select i1 %c, i32 %x, i32 %x
  %unlike = select i1 %c, i32 %x, i32 %y
  %not_second = select i1 %c, i32 %x, i32 poison
  %not_first = select i1 %c, i32 poison, i32 %y
  call void @ints(i32 %first, i32 %second) ; CHECK: @ints(i32 %x, i32 %y)
  call void @ints(i32 %alike, i32 %unlike) ; CHECK: @ints(i32 %x, i32 %unlike)
  call void @ints(i32 %not_second, i32 %not_first) ; CHECK: @ints(i32 %x, i32 %y)
  ret void
}

define void @condition_itself(i1 %c) {
  %same = select i1 %c, i1 true, i1 false
  %opposite = select i1 %c, i1 false, i1 true
  call void @bools(i1 %same, i1 %opposite) ; CHECK: @bools(i1 %c, i1 %opposite)
  ret void
}

define void @choice_between_equals(i32 %x, i32 %y, i32 %z) {
  %equal = icmp eq i32 %x, %y
  %differ = icmp ne i32 %x, %y
  %less = icmp slt i32 %x, %y
  %a = select i1 %equal, i32 %x, i32 %y
  %b = select i1 %equal, i32 %x, i32 %z
  %c = select i1 %differ, i32 %y, i32 %x
  %d = select i1 %less, i32 %y, i32 %x
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %y, i32 %b)
  call void @ints(i32 %c, i32 %d) ; CHECK: @ints(i32 %y, i32 %d)
  ret void
}

; The end of one object may be the start of another.
define void @equal_pointers(ptr %p, ptr %q) {
  %equal = icmp eq ptr %p, %q
  %chosen = select i1 %equal, ptr %p, ptr %q
  call void @pointer(ptr %chosen) ; CHECK: @pointer(ptr %chosen)
  ret void
}

; An unset value may be taken for anything but poison, unless something else sees it too.
define void @unset_arm(i1 %c, i32 %doubtful) {
  %x = freeze i32 %doubtful
  %third = freeze i32 poison
  %defined = select i1 %c, i32 %third, i32 %doubtful
  call void @int(i32 %defined) ; CHECK: @int(i32 %defined)
  %one = freeze i32 poison
  %other = freeze i32 poison
  %seen = freeze i32 poison
  %a = select i1 %c, i32 %one, i32 %x
  %b = select i1 %c, i32 %x, i32 %other
  %kept = select i1 %c, i32 %x, i32 %seen
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %x)
  call void @ints(i32 %kept, i32 %seen) ; CHECK: @ints(i32 %kept, i32 %seen)
  ret void
}

define ptr @unset_pointer(i1 %c, ptr %p) {
  %unset = freeze ptr poison
  %chosen = select i1 %c, ptr %p, ptr %unset
  ret ptr %chosen ; CHECK: ret ptr %p
}

define void @phis(i1 %c, i32 %x, i32 %y) {
entry:
  %early = mul i32 %x, %y
  %frozen = freeze i32 %y
  %also_unset = freeze i32 poison
  %unset = freeze i32 poison
  br i1 %c, label %then, label %join
then:
  %late = add i32 %x, %y
  br label %join
join:
  %alike = phi i32 [ %x, %entry ], [ %x, %then ]
  %unlike = phi i32 [ %x, %entry ], [ %y, %then ]
  %available = phi i32 [ poison, %entry ], [ %early, %then ]
  %unavailable = phi i32 [ poison, %entry ], [ %late, %then ]
  %set_once = phi i32 [ %unset, %entry ], [ %frozen, %then ]
  %defined = phi i32 [ %also_unset, %entry ], [ %y, %then ]
  call void @ints(i32 %alike, i32 %unlike) ; CHECK: @ints(i32 %x, i32 %unlike)
  call void @ints(i32 %available, i32 %unavailable) ; CHECK: @ints(i32 %early, i32 %unavailable)
  call void @ints(i32 %set_once, i32 %defined) ; CHECK: @ints(i32 %frozen, i32 %defined)
  ret void
}

define void @round_a_loop(i1 %c, i32 %x) {
entry:
  br label %loop
loop:
  %fixed = phi i32 [ %x, %entry ], [ %same, %loop ]
  %moving = phi i32 [ %x, %entry ], [ %next, %loop ]
  %same = add i32 %fixed, 0
  %next = add i32 %moving, 1
  call void @ints(i32 %fixed, i32 %moving) ; CHECK: @ints(i32 %x, i32 %moving)
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @freeze(i32 %x) {
  %defined = freeze i32 %x
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %sum = add i32 %defined, %tid
  %promised = add nsw i32 %defined, %tid
  %shifted = shl i32 %defined, 3
  %too_far = shl i32 %defined, %tid
  %a = freeze i32 %sum
  %b = freeze i32 %promised
  %c = freeze i32 %shifted
  %d = freeze i32 %too_far
  %e = freeze i32 %defined
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %sum, i32 %b)
  call void @ints(i32 %c, i32 %d) ; CHECK: @ints(i32 %shifted, i32 %d)
  call void @ints(i32 %e, i32 %defined) ; CHECK: @ints(i32 %defined, i32 %defined)
  ret void
}
