; RUN: sink
declare void @int(i32)
declare void @ints(i32, i32)

define void @used_in_both_arms(i1 %c, i32 %x) {
  %square = mul i32 %x, %x ; CHECK: %square = mul i32 %x, %x
  br i1 %c, label %left, label %right ; CHECK: br i1 %c, label %left, label %right
left:
  call void @int(i32 %square)
  ret void
right:
  call void @int(i32 %square)
  ret void
}

define void @not_into_a_loop(i32 %x, i1 %more) {
entry:
  %square = mul i32 %x, %x ; CHECK: %square = mul i32 %x, %x
  br label %loop
loop: ; CHECK: loop:
  call void @int(i32 %square)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @rules_1_2_and_5(i1 %c, ptr addrspace(3) %p, i32 %x) {
  %before = load i32, ptr addrspace(3) %p ; CHECK: %before = load i32, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31) ; CHECK: %lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
  %seen = load volatile i32, ptr addrspace(3) %p ; CHECK: %seen = load volatile i32, ptr addrspace(3) %p
  %after = load i32, ptr addrspace(3) %p
  br i1 %c, label %wanted, label %done ; CHECK-NEXT: br i1 %c, label %wanted, label %done
wanted:
  call void @ints(i32 %before, i32 %lane)
  call void @ints(i32 %seen, i32 %after) ; CHECK: %after = load
  br label %done
done:
  ret void
}
