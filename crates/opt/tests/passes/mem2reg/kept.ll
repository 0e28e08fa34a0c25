; RUN: mem2reg
; RUN: sroa
declare void @observe(ptr)

define i32 @escapes() {
  %x = alloca i32              ; CHECK: alloca
  store i32 1, ptr %x
  call void @observe(ptr %x)
  %v = load i32, ptr %x        ; CHECK: load i32, ptr %x
  ret i32 %v
}

define i32 @volatile() {
  %x = alloca i32
  store volatile i32 1, ptr %x ; CHECK: store volatile
  %v = load i32, ptr %x        ; CHECK: load i32, ptr %x
  ret i32 %v
}

; No other thread sees local memory, so a barrier is no obstacle.
define i32 @across_a_barrier(i32 %a) {
  %x = alloca i32
  store i32 %a, ptr %x
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  %v = load i32, ptr %x
  ret i32 %v                   ; CHECK-NEXT: ret i32 %a
}

; The other lanes hand an unset value to the shuffle. It must not be poison.
define i32 @unset_is_not_poison(i1 %first, ptr %p) {
entry:
  %v = alloca i32              ; CHECK: freeze i32 poison
  br i1 %first, label %set, label %join
set:
  %loaded = load i32, ptr %p
  store i32 %loaded, ptr %v
  br label %join
join:
  %mine = load i32, ptr %v     ; CHECK-NOT: poison
  %all = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %mine, i32 0, i32 31)
  ret i32 %all
}
