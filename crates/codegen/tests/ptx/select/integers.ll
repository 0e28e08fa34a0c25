; RUN: sm_75
define ptx_kernel void @indexed(ptr addrspace(1) %array, i32 %i, i32 %j) {
  %row = mul nsw i32 %i, 100
  %index = add nsw i32 %row, %j            ; CHECK: mad.lo.s32 {{%r\d+, %r\d+}}, 100,
  %wide = sext i32 %index to i64
  %offset = shl i64 %wide, 2               ; CHECK-NEXT: mad.wide.s32 {{%rd\d+, %r\d+}}, 4,
  %p = getelementptr i8, ptr addrspace(1) %array, i64 %offset
  %next = getelementptr i8, ptr addrspace(1) %p, i64 -4
  %byte = load i8, ptr addrspace(1) %next, !invariant.load !0   ; CHECK-NEXT: ld.global.nc.s8 {{%r\d+}}, [{{%rd\d+}}+-4]
  %word = sext i8 %byte to i32
  store i32 %word, ptr addrspace(1) %p     ; CHECK-NEXT: st.global.u32
  ret void
}

; A signed and an unsigned factor have no wide multiplication.
define i64 @mixed_signs(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y                ; CHECK: mul.lo.s64
  ret i64 %product
}

define i32 @fields(i32 %a, i32 %b, i1 %c) {
  %shifted = lshr i32 %a, 5
  %field = and i32 %shifted, 63            ; CHECK: bfe.u32 {{.*}}, 5, 6;
  %rotated = call i32 @llvm.fshl.i32(i32 %field, i32 %b, i32 7)   ; CHECK-NEXT: shf.l.wrap.b32
  %swapped = call i32 @llvm.bswap.i32(i32 %rotated)               ; CHECK-NEXT: prmt.b32 {{.*}}, 0, 291;
  %opposite = xor i1 %c, true
  %picked = select i1 %opposite, i32 %swapped, i32 9              ; CHECK-NEXT: selp.b32 {{%r\d+}}, 9,
  ret i32 %picked
}

@tile = internal addrspace(3) global [64 x i8] undef, align 16

define ptx_kernel void @shared_addresses_have_32_bits(i32 %bytes) {
  %offset = sext i32 %bytes to i64         ; CHECK: mov.u32 {{%r\d+}}, tile;
  %p = getelementptr i8, ptr addrspace(3) @tile, i64 %offset      ; CHECK-NEXT: add.s32
  %four = load <4 x float>, ptr addrspace(3) %p, align 16         ; CHECK-NEXT: ld.shared.v4.f32
  store <4 x float> %four, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 32), align 16
  ret void                                 ; CHECK-NEXT: st.shared.v4.f32 [tile+32]
}

!0 = !{}
