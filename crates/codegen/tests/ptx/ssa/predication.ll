; RUN: sm_75
define void @store(ptr addrspace(1) %p, i32 %x) {
entry:
  %c = icmp sgt i32 %x, 0                           ; CHECK: setp.gt.s32
  br i1 %c, label %then, label %done                ; CHECK-NEXT: @%p1 st.global.u32
then:                                               ; CHECK-NEXT: ret;
  store i32 %x, ptr addrspace(1) %p, align 4
  br label %done
done:
  ret void
}

define void @atomic_on_the_false_side(ptr addrspace(1) %p, i32 %x) {
entry:
  %c = icmp sgt i32 %x, 0                           ; CHECK: setp.gt.s32
  br i1 %c, label %done, label %else                ; CHECK-NEXT: @!%p1 atom.
else:                                               ; CHECK-NEXT: ret;
  %old = atomicrmw add ptr addrspace(1) %p, i32 %x monotonic, align 4
  br label %done
done:
  ret void
}

define void @arithmetic_keeps_its_branch(ptr addrspace(1) %p, i32 %x) {
entry:
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %done                ; CHECK: @!%p1 bra
then:
  %y = mul i32 %x, %x
  store i32 %y, ptr addrspace(1) %p, align 4
  br label %done
done:
  ret void
}

define void @another_way_in(ptr addrspace(1) %p, i32 %x) {
entry:
  %c = icmp eq i32 %x, -9
  br i1 %c, label %then, label %second              ; CHECK: bra
second:
  %d = icmp sgt i32 %x, 0
  br i1 %d, label %then, label %done                ; CHECK: bra
then:
  store i32 %x, ptr addrspace(1) %p, align 4
  br label %done
done:
  ret void
}
