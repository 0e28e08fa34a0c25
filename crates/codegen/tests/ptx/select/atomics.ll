; RUN: sm_70
define i32 @orderings(ptr addrspace(1) %p) {
  %unused = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("device") monotonic   ; CHECK: atom.global.add.u32
  %old = atomicrmw max ptr addrspace(1) %p, i32 1 syncscope("block") acquire         ; CHECK: atom.acquire.cta.global.max.s32
  store atomic i32 %old, ptr addrspace(1) %p seq_cst, align 4                        ; CHECK: fence.sc.sys
  %seen = load volatile i32, ptr addrspace(1) %p                                     ; CHECK-NEXT: st.release.sys.global.u32
  ret i32 %seen                                                                      ; CHECK-NEXT: ld.volatile.global.u32
}
