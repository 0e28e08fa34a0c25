; RUN: dce
; A chain that ends in nothing goes; what other threads can see or wait for stays.
define void @chain(ptr %p, i32 %x) {
  %plain = load i32, ptr %p
  %sum = add i32 %plain, %x
  ; CHECK-NOT: %plain
  ; CHECK-NOT: %sum
  %watched = load volatile i32, ptr %p                 ; CHECK: load volatile
  %old = atomicrmw add ptr %p, i32 1 monotonic         ; CHECK: atomicrmw add
  %lane = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31) ; CHECK: shfl
  ret void
}
