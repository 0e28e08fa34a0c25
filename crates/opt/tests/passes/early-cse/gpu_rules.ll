; RUN: early-cse
; RUN: gvn
; RUN: newgvn -newgvn-verify
; The GPU rules, as they bind all three value-numbering passes.

define i32 @reuses_a_load(ptr addrspace(3) %p) {
  %a = load i32, ptr addrspace(3) %p
  %b = load i32, ptr addrspace(3) %p
  ret i32 %b                  ; CHECK: ret i32 %a
}

define i32 @forwards_a_store(ptr addrspace(3) %p, i32 %x) {
  store i32 %x, ptr addrspace(3) %p
  %b = load i32, ptr addrspace(3) %p
  ret i32 %b                  ; CHECK: ret i32 %x
}

define i32 @rule_1_barrier(ptr addrspace(3) noalias %p, i32 %x) {
  store i32 %x, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %a = load i32, ptr addrspace(3) %p ; CHECK: %a = load
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %b = load i32, ptr addrspace(3) %p ; CHECK: %b = load
  call void @llvm.nvvm.membar.gl()
  %c = load i32, ptr addrspace(3) %p ; CHECK: %c = load
  call void asm sideeffect "", "~{memory}"()
  %d = load i32, ptr addrspace(3) %p ; CHECK: %d = load
  call void @use(i32 %a, i32 %b, i32 %c, i32 %d)
  %e = load i32, ptr addrspace(3) %p ; CHECK: %e = load
  ret i32 %e
}

define i32 @rule_1_exempts_constant_memory(ptr addrspace(4) %p) {
  %a = load i32, ptr addrspace(4) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr addrspace(4) %p
  ret i32 %b                  ; CHECK: ret i32 %a
}

define i32 @rule_2_collectives_are_not_merged(i1 %c) {
  %all = call i32 @llvm.nvvm.activemask()
  br i1 %c, label %some, label %rest
some:
  %few = call i32 @llvm.nvvm.activemask()
  ret i32 %few                ; CHECK: ret i32 %few
rest:
  ret i32 %all
}

define i32 @rule_4_generic_may_alias(ptr addrspace(3) %p, ptr %any) {
  store i32 1, ptr addrspace(3) %p
  store float 2.0, ptr %any
  %a = load i32, ptr addrspace(3) %p
  ret i32 %a                  ; CHECK: ret i32 %a
}

define void @rule_5_volatile_and_atomic(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load atomic i32, ptr %p monotonic, align 4
  %d = load atomic i32, ptr %p monotonic, align 4
  store volatile i32 %a, ptr %p                   ; CHECK: store volatile i32 %a
  store volatile i32 %a, ptr %p                   ; CHECK: store volatile i32 %a
  call void @use(i32 %a, i32 %b, i32 %c, i32 %d)  ; CHECK: @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

declare void @use(i32, i32, i32, i32)
