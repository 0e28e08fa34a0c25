; RUN: sccp?,newgvn?,dse?,bdce?,adce?
; Each quick look lets its pass at the work that is special to it.

; CHECK: @constant_round_a_loop
; CHECK: ret i32 1
define i32 @constant_round_a_loop(i1 %again) {
entry:
  br label %loop
loop:
  %x = phi i32 [1, %entry], [%next, %loop]
  %next = sub i32 2, %x
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

; CHECK: @twin_counters
; CHECK: ret i32 0
define i32 @twin_counters(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i.next, %loop]
  %j = phi i32 [0, %entry], [%j.next, %loop]
  %i.next = add i32 %i, 1
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %i.next, %n
  br i1 %again, label %loop, label %done
done:
  %apart = sub i32 %i.next, %j.next
  ret i32 %apart
}

; CHECK: @stored_back
; CHECK-NOT: store
; CHECK: ret void
define void @stored_back(ptr %p) {
  %held = load i32, ptr %p
  store i32 %held, ptr %p
  ret void
}

; CHECK: @overwritten
; CHECK-NOT: store i8
; CHECK: store i32
define void @overwritten(ptr %p) {
  %last = getelementptr i8, ptr %p, i64 3
  store i8 1, ptr %last
  store i32 2, ptr %p
  ret void
}

; CHECK: @unseen_bit
; CHECK: trunc i32 %x to i8
define i8 @unseen_bit(i32 %x) {
  %marked = or i32 %x, 256
  %byte = trunc i32 %marked to i8
  ret i8 %byte
}

; CHECK: @idle_counter
; CHECK-NOT: phi
; CHECK: ret void
define void @idle_counter(i1 %again) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A plain repeat is work for `gvn`, so the look turns `newgvn` down.
; CHECK: @plain_repeat
; CHECK: mul i32 %first, %second
define i32 @plain_repeat(i32 %x, i32 %y) {
  %first = add i32 %x, %y
  %second = add i32 %x, %y
  %square = mul i32 %first, %second
  ret i32 %square
}
