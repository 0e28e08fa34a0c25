; RUN: mem2reg
; RUN: sroa
declare void @ints(i32, i32)

define void @scope_starts_afresh(i1 %more) {
entry:
  %scoped = alloca i32
  %carried = alloca i32
  store i32 0, ptr %carried
  br label %loop
loop: ; CHECK: loop:
  ; CHECK-NEXT: %carried = phi
  ; CHECK-NOT: phi
  call void @llvm.lifetime.start.p0(ptr %scoped) ; CHECK: %scoped = freeze i32 poison
  %unset = load i32, ptr %scoped
  %previous = load i32, ptr %carried
  call void @ints(i32 %unset, i32 %previous) ; CHECK: @ints(i32 %scoped, i32 %carried)
  store i32 1, ptr %scoped
  store i32 1, ptr %carried
  call void @llvm.lifetime.end.p0(ptr %scoped) ; CHECK-NOT: lifetime
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @one_value_needs_no_phi(i1 %c, i32 %x) {
entry:
  %same = alloca i32
  %differs = alloca i32
  store i32 %x, ptr %same
  store i32 %x, ptr %differs
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %same
  store i32 0, ptr %differs
  br label %join
never:
  store i32 1, ptr %same
  br label %join
join:
  %a = load i32, ptr %same
  %b = load i32, ptr %differs
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %differs)
  ret void
}

define i32 @rule_5_volatile_load() {
  %x = alloca i32
  store i32 1, ptr %x ; CHECK: store i32 1, ptr %x
  %v = load volatile i32, ptr %x ; CHECK: %v = load volatile i32, ptr %x
  ret i32 %v
}
