; RUN: *
; RUN: -O3

; No pass reuses a load across a barrier, or drops a store or moves an access across one.

@tile = addrspace(3) global [64 x i32] undef, align 16

define ptx_kernel void @load_again(ptr addrspace(1) noalias %out) {
  %before = load i32, ptr addrspace(3) @tile ; CHECK: load i32
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  %after = load i32, ptr addrspace(3) @tile ; CHECK: load i32
  %sum = sub i32 %before, %after
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @store_is_seen(ptr addrspace(1) noalias %out) {
  store i32 1, ptr addrspace(3) @tile ; CHECK: store i32 1
  call void @llvm.nvvm.bar.warp.sync(i32 -1) ; CHECK: bar.warp.sync
  store i32 2, ptr addrspace(3) @tile ; CHECK: store i32 2
  call void @llvm.nvvm.membar.gl() ; CHECK: membar
  %v = load i32, ptr addrspace(3) @tile ; CHECK: load i32
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @neighbours_stay_apart() {
  store i32 1, ptr addrspace(3) @tile, align 16 ; CHECK: store i32 1
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  store i32 2, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 4) ; CHECK: store i32 2
  ret void
}

define ptx_kernel void @acquire_and_release(ptr addrspace(1) noalias %data, ptr addrspace(1) noalias %flag) {
  store i32 1, ptr addrspace(1) %data ; CHECK: store i32 1
  store atomic i32 1, ptr addrspace(1) %flag release, align 4 ; CHECK: release
  %ready = load atomic i32, ptr addrspace(1) %flag acquire, align 4 ; CHECK: acquire
  %v = load i32, ptr addrspace(1) %data ; CHECK: load i32
  %sum = add i32 %v, %ready
  store i32 %sum, ptr addrspace(1) %data
  ret void
}

define ptx_kernel void @load_is_used_only_later(i1 %c, ptr addrspace(1) noalias %out) {
  %v = load i32, ptr addrspace(3) @tile ; CHECK: load i32
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  br i1 %c, label %then, label %done
then:
  store i32 %v, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

define ptx_kernel void @in_each_iteration(ptr addrspace(1) noalias %out) {
entry:
  br label %loop
loop:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  %v = load i32, ptr addrspace(3) @tile ; CHECK: load i32
  store i32 %v, ptr addrspace(1) %out ; CHECK: store i32
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %done ; CHECK: br i1
done:
  ret void
}
