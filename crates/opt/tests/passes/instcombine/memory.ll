; RUN: instcombine
@fixed = internal addrspace(1) constant [2 x i32] [i32 5, i32 6]
@settable = addrspace(4) externally_initialized global [2 x i32] [i32 5, i32 6]
declare void @int(i32)

; The host can overwrite a `__constant__` variable.
define void @initialisers() {
  %a = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @fixed, i64 4)
  call void @int(i32 %a)       ; CHECK: @int(i32 6)
  %b = load i32, ptr addrspace(4) @settable
  call void @int(i32 %b)       ; CHECK: @int(i32 %b)
  %c = load volatile i32, ptr addrspace(1) @fixed
  call void @int(i32 %c)       ; CHECK: @int(i32 %c)
  ret void
}

define ptr @constant_offset_goes_last(ptr %p, i64 %i) {
  %a = getelementptr i8, ptr %p, i64 8
  %b = getelementptr i8, ptr %a, i64 %i ; CHECK: getelementptr i8, ptr %p, i64 %i
  %c = getelementptr i8, ptr %b, i64 4  ; CHECK-NEXT: i64 12
  ret ptr %c
}

define void @copies(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 16 %to, ptr addrspace(1) align 16 %from, i64 16, i1 false) ; CHECK: load <4 x i32>
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 4 %to, ptr addrspace(1) align 4 %from, i64 16, i1 false) ; CHECK: memcpy
  ret void
}

define float @one_lane(ptr %p) {
  %v = load <4 x float>, ptr %p, align 16
  %x = extractelement <4 x float> %v, i32 2 ; CHECK: load float, ptr {{.*}}, align 8
  ret float %x
}

define float @one_volatile_lane(ptr %p) {
  %v = load volatile <4 x float>, ptr %p, align 16 ; CHECK: load volatile <4 x float>
  %x = extractelement <4 x float> %v, i32 2
  ret float %x
}

; The narrower load stays on the same side of the barrier.
define float @one_lane_before_a_barrier(ptr addrspace(3) %p) {
  %v = load <4 x float>, ptr addrspace(3) %p, align 16 ; CHECK: load float
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; CHECK: barrier
  %x = extractelement <4 x float> %v, i32 0
  ret float %x
}

define i32 @bit_field_in_fresh_memory(i32 %x) {
  %unset = freeze i32 poison
  %others = and i32 %unset, -8
  %field = and i32 %x, 7
  %word = or i32 %others, %field
  ret i32 %word                ; CHECK: ret i32 %field
}
