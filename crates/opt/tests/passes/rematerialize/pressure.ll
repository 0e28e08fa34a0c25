; RUN: rematerialize -remat-pressure-limit=0
define void @operand_is_at_hand(ptr %p, i32 %x, i1 %c) {
entry:
  %y = add i32 %x, 7
  store volatile i32 %y, ptr %p, align 4
  br i1 %c, label %then, label %done
then:                                      ; CHECK: then:
  store volatile i32 %x, ptr %p, align 4   ; CHECK-NEXT: store volatile i32 %x
  store volatile i32 %y, ptr %p, align 4   ; CHECK-NEXT: add i32 %x, 7
  br label %done
done:
  ret void
}

define void @operand_would_live_longer(ptr %p, i32 %x, i1 %c) {
entry:
  %y = add i32 %x, 7
  store volatile i32 %y, ptr %p, align 4
  br i1 %c, label %then, label %done
then:                                      ; CHECK: then:
  store volatile i32 %y, ptr %p, align 4   ; CHECK-NEXT: store volatile i32 %y
  br label %done
done:
  ret void
}
