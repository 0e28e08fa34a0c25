; RUN: inline -pass-remarks-missed=inline
define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal { i32, i32 } @ordered(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %same, label %swap
same:
  %s0 = insertvalue { i32, i32 } poison, i32 %a, 0
  %s1 = insertvalue { i32, i32 } %s0, i32 %b, 1
  ret { i32, i32 } %s1
swap:
  %t0 = insertvalue { i32, i32 } poison, i32 %b, 0
  %t1 = insertvalue { i32, i32 } %t0, i32 %a, 1
  ret { i32, i32 } %t1
}

define internal i32 @apart(i32 %x) noinline {
  ret i32 %x
}

define internal i32 @forever(i32 %x) {
  %r = call i32 @forever(i32 %x)
  ret i32 %r
}

define internal i32 @apply(ptr %function, i32 %x) {
  %r = call i32 %function(i32 %x)
  ret i32 %r
}

define i32 @caller(i32 %x, i32 %y) {
  %a = call i32 @twice(i32 %x)                    ; CHECK: shl i32 %x, 1
  %pair = call { i32, i32 } @ordered(i32 %a, i32 %y)
  %greater = extractvalue { i32, i32 } %pair, 1   ; CHECK: phi i32
  %b = call i32 @apart(i32 %greater)              ; CHECK: call i32 @apart
  %c = call i32 @forever(i32 %b)                  ; CHECK: call i32 @forever
  %d = call i32 @apply(ptr @twice, i32 %c)        ; CHECK-NEXT: shl i32 %c, 1
  ret i32 %d
}
; CHECK: missed: `forever` is not inlined, because it is recursive
; CHECK: missed: `apart` is not inlined, because it is `__noinline__`
