; RUN: early-cse
; RUN: gvn
; RUN: newgvn -newgvn-verify
; What all three value-numbering passes owe to plain arithmetic.

define i32 @commutes(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %b = add i32 %y, %x
  %c = mul i32 %a, %b         ; CHECK: mul i32 %a, %a
  ret i32 %c
}

define i32 @subtraction_does_not_commute(i32 %x, i32 %y) {
  %a = sub i32 %x, %y
  %b = sub i32 %y, %x
  %c = mul i32 %a, %b         ; CHECK: mul i32 %a, %b
  ret i32 %c
}

define float @floats_commute_without_fast_math(float %x, float %y) {
  %a = fadd float %x, %y
  %b = fadd float %y, %x
  %c = fmul float %a, %b      ; CHECK: fmul float %a, %a
  ret float %c
}

define float @products_of_floats_commute_but_quotients_do_not(float %x, float %y) {
  %a = fmul float %x, %y
  %b = fmul float %y, %x
  %c = fdiv float %b, %x ; CHECK: %c = fdiv float %a, %x
  %d = fdiv float %x, %b
  %e = fsub float %c, %d ; CHECK: fsub float %c, %d
  ret float %e
}

define void @compare_swaps_with_its_predicate(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %mirrored = icmp sgt i32 %y, %x
  %other = icmp slt i32 %y, %x
  call void @use(i1 %less, i1 %mirrored, i1 %other) ; CHECK: @use(i1 %less, i1 %less, i1 %other)
  ret void
}

define i32 @keeps_the_flags_of_both(i32 %x, i32 %y) {
  %a = add nuw nsw i32 %x, %y ; CHECK: %a = add nsw i32
  %b = add nsw i32 %x, %y
  %c = mul i32 %a, %b         ; CHECK-NEXT: mul i32 %a, %a
  ret i32 %c
}

define i32 @integer_identities(i32 %x) {
  %a = add i32 %x, 0
  %b = mul i32 %x, 0
  %c = or i32 %a, %b
  ret i32 %c                  ; CHECK: ret i32 %x
}

define float @no_float_identities(float %x) {
  %a = fadd float %x, 0.0     ; CHECK: fadd float %x, 0.0
  %b = fmul float %a, 0.0     ; CHECK: fmul float %a, 0.0
  ret float %b
}

define i32 @leader_must_dominate(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %x
  ret i32 %a
right:
  %b = mul i32 %x, %x
  ret i32 %b                  ; CHECK: ret i32 %b
}

define i32 @arithmetic_crosses_barriers_and_divergent_branches(i32 %x) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = mul i32 %x, %tid
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %low = icmp ult i32 %tid, 7
  br i1 %low, label %some, label %rest
some:
  %b = mul i32 %x, %tid
  ret i32 %b                  ; CHECK: ret i32 %a
rest:
  ret i32 0
}

declare void @use(i1, i1, i1)
