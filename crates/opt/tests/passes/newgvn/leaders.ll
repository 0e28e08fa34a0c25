; RUN: newgvn -newgvn-verify
declare void @ints(i32, i32)

; `%early` looks like a constant in the first sweep, and only then takes the lead from `%late`.
define void @earlier_member_appears_later(i32 %x, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  %chosen = phi i32 [ 0, %entry ], [ 1, %loop ]
  %early = mul i32 %x, %i
  %late = mul i32 %chosen, %x
  %other = mul i32 %x, %x
  call void @ints(i32 %late, i32 %other) ; CHECK: @ints(i32 %early, i32 %other)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; `%rare` is not reached in the first sweep, so `%late` leads until `%early` deposes it. That does not
; dominate the others, so `%late` stays, and still stands for its own repeat.
define void @deposed_leader_keeps_its_place(i32 %x, i32 %y, i1 %more) {
entry:
  br label %loop
loop:
  %is_repeat = phi i1 [ false, %entry ], [ true, %join ]
  br i1 %is_repeat, label %rare, label %join
rare:
  %early = mul i32 %x, %y
  call void @ints(i32 %early, i32 %x) ; CHECK: @ints(i32 %early, i32 %x)
  br label %join
join:
  %late = mul i32 %y, %x
  %repeat = mul i32 %x, %y
  call void @ints(i32 %late, i32 %repeat) ; CHECK: @ints(i32 %late, i32 %late)
  br i1 %more, label %loop, label %done
done:
  ret void
}
