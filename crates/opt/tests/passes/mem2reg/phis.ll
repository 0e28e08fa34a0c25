; RUN: mem2reg
; RUN: sroa
; A phi is built where different stores meet, and only if something reads it.
define i32 @diamond(i1 %c) {
entry:
  %x = alloca i32
  %unread = alloca i32
  ; CHECK-NOT: alloca
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %x
  store i32 3, ptr %unread
  br label %join
else:
  store i32 2, ptr %x
  store i32 4, ptr %unread
  br label %join
join:                          ; CHECK: join:
  %v = load i32, ptr %x        ; CHECK-NEXT: %x = phi i32 [ 1, %then ], [ 2, %else ]
  ret i32 %v                   ; CHECK-NEXT: ret i32 %x
}

define i32 @counter(i32 %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %loop
loop:
  %old = load i32, ptr %i      ; CHECK: %i = phi i32 [ 0, %entry ], [ %new, %loop ]
  %new = add i32 %old, 1
  store i32 %new, ptr %i
  %more = icmp slt i32 %new, %n
  br i1 %more, label %loop, label %done
done:
  %v = load i32, ptr %i
  ret i32 %v                   ; CHECK: ret i32 %new
}

; Once the reference is a value, what it referred to is free too.
define i32 @through_a_reference(i32 %a) {
  %x = alloca i32
  %reference = alloca ptr
  store ptr %x, ptr %reference
  %p = load ptr, ptr %reference
  store i32 %a, ptr %p
  %v = load i32, ptr %x
  ret i32 %v                   ; CHECK: ret i32 %a
}
