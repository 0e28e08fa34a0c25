; RUN: sroa,instcombine
; A `float4` is read and written in one access each; four floats aligned to 4 are not.
define void @aligned(ptr %in, ptr %out) {
  %v = alloca [4 x float], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %v, ptr align 16 %in, i64 16, i1 false) ; CHECK: load <4 x
  ; CHECK-NOT: load
  %x = load float, ptr %v
  %twice = fadd float %x, %x
  store float %twice, ptr %v
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %out, ptr align 16 %v, i64 16, i1 false) ; CHECK: store <4 x
  ; CHECK-NOT: store
  ret void
}

define void @unaligned(ptr %in, ptr %out) {
  %v = alloca [4 x float], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %v, ptr align 4 %in, i64 16, i1 false)
  ; CHECK-NOT: <4 x
  ; CHECK-NOT: alloca
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %v, i64 16, i1 false)
  ret void
}

; A `half2` that is taken apart and put together again is the word that was loaded.
define void @repacked(ptr %in, ptr %out, ptr %halves) {
  %v = alloca [2 x half], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %v, ptr align 4 %in, i64 4, i1 false) ; CHECK: load i32
  %x = load half, ptr %v
  store half %x, ptr %halves
  ; CHECK-NOT: = or
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %v, i64 4, i1 false) ; CHECK: store i32
  ret void
}

; A `half2` goes round a loop as one word.
define void @pair_in_a_loop(ptr %p) {
entry:
  %v = alloca [2 x half], align 4
  %high = getelementptr i8, ptr %v, i64 2
  store half 0xH0000, ptr %v
  store half 0xH0000, ptr %high
  br label %loop
loop:                          ; CHECK: phi i32
  %x = load half, ptr %v       ; CHECK-NOT: phi
  %y = load half, ptr %high
  store volatile half %x, ptr %p
  store volatile half %y, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %v, ptr align 4 %p, i64 4, i1 false)
  br label %loop
}
