; RUN: function-attrs

declare void @reads(ptr readonly captures(none))
declare void @writes(ptr captures(none))
declare void @keeps(ptr readonly)
declare void @copies(ptr byval(i32))

; CHECK: @hands_on(ptr readonly captures(none) %read, ptr captures(none) %written, ptr %kept, ptr readonly captures(none) %copied)
define void @hands_on(ptr %read, ptr %written, ptr %kept, ptr %copied) {
  call void @reads(ptr %read)
  call void @writes(ptr %written)
  call void @keeps(ptr %kept)
  call void @copies(ptr byval(i32) %copied)
  ret void
}

; CHECK: @compares(ptr readonly captures(none) %tested, ptr %returned)
define ptr @compares(ptr %tested, ptr %returned) {
  %is_null = icmp eq ptr %tested, null
  %r = select i1 %is_null, ptr null, ptr %returned
  ret ptr %r
}

; CHECK: @rule_5_volatile(ptr captures(none) %watched)
define i32 @rule_5_volatile(ptr %watched) {
  %v = load volatile i32, ptr %watched
  ret i32 %v
}
