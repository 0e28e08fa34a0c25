; RUN: instsimplify
; RUN: instcombine
declare void @int(i32)
declare void @float(float)
declare void @bool(i1)

define void @integers(i32 %x, i32 %y) {
  %plus_zero = add i32 0, %x
  call void @int(i32 %plus_zero)     ; CHECK: @int(i32 %x)
  %times_zero = mul i32 %x, 0
  call void @int(i32 %times_zero)    ; CHECK: @int(i32 0)
  %difference = sub i32 %x, %y
  %restored = add i32 %difference, %y
  call void @int(i32 %restored)      ; CHECK: @int(i32 %x)
  %product = mul nsw i32 %x, %y
  %quotient = sdiv i32 %product, %y
  call void @int(i32 %quotient)      ; CHECK: @int(i32 %x)
  %wrapped = mul i32 %x, %y
  %kept = sdiv i32 %wrapped, %y
  call void @int(i32 %kept)          ; CHECK: @int(i32 %kept)
  %size = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  call void @int(i32 %size)          ; CHECK: @int(i32 32)
  ret void
}

; `x + 0` and `x * 0` are identities of integers alone.
define void @floats(float %x) {
  %plus_zero = fadd float %x, 0.0
  call void @float(float %plus_zero) ; CHECK: @float(float %plus_zero)
  %times_zero = fmul float %x, 0.0
  call void @float(float %times_zero) ; CHECK: @float(float %times_zero)
  %minus_itself = fsub float %x, %x
  call void @float(float %minus_itself) ; CHECK: @float(float %minus_itself)
  %plus_minus_zero = fadd float %x, -0.0
  call void @float(float %plus_minus_zero) ; CHECK: @float(float %x)
  %equal = fcmp oeq float %x, %x
  call void @bool(i1 %equal)         ; CHECK: @bool(i1 %equal)
  %less = fcmp olt float %x, %x
  call void @bool(i1 %less)          ; CHECK: @bool(i1 false)
  ret void
}

define void @comparisons(i32 %x) {
  %next = add nsw i32 %x, 1
  %grows = icmp sgt i32 %next, %x
  call void @bool(i1 %grows)         ; CHECK: @bool(i1 true)
  %wrapping = add i32 %x, 1
  %may_grow = icmp sgt i32 %wrapping, %x
  call void @bool(i1 %may_grow)      ; CHECK: @bool(i1 %may_grow)
  %below4 = icmp ult i32 %x, 4
  %below8 = icmp slt i32 %x, 8
  %both = and i1 %below4, %below8
  call void @bool(i1 %both)          ; CHECK: @bool(i1 %below4)
  ret void
}

; A kernel's pointer may be null, and 0 is a real address in shared memory.
@tile = internal addrspace(3) global [4 x i32] undef
define ptx_kernel void @null(ptr %optional) {
  %is_absent = icmp eq ptr %optional, null
  call void @bool(i1 %is_absent)     ; CHECK: @bool(i1 %is_absent)
  %is_first = icmp eq ptr addrspace(3) @tile, null
  call void @bool(i1 %is_first)      ; CHECK: @bool(i1 %is_first)
  %generic = addrspacecast ptr addrspace(3) @tile to ptr
  %is_null = icmp eq ptr %generic, null
  call void @bool(i1 %is_null)       ; CHECK: @bool(i1 false)
  ret void
}
