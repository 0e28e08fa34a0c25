; RUN: speculative-execution
define void @guarded_store(i1 %c, ptr %p, i64 %i) {
entry:
  ; CHECK: %offset = shl
  ; CHECK: %address = getelementptr
  br i1 %c, label %then, label %join ; CHECK: br i1 %c
then:
  %offset = shl i64 %i, 2
  %address = getelementptr i8, ptr %p, i64 %offset
  %old = load i32, ptr %address ; CHECK: load
  %new = add i32 %old, 1        ; CHECK: add
  store i32 %new, ptr %address
  br label %join
join:
  ret void
}
