; RUN: sm_75
; CHECK: .version 7.1
; CHECK: .func target();
; CHECK: .const .align 4 .b8 table[64] = {97, 10};
; CHECK-NEXT: .global .align 8 .u64 links[2] = {target, generic(table)+4};
; CHECK-NEXT: .global .align 1 .u8 packed[9] = {1, 0xFF(generic(links)), 0xFF00(generic(links)),
; CHECK-NEXT: .extern .global .align 8 .u64 ring[1];
; CHECK-NEXT: .visible .global .align 8 .u64 ring[1] = {generic(ring)};
; CHECK-NEXT: .global .align 1 .b8 $str$1[2] = {97};
; CHECK-NEXT: .extern .shared .align 16 .b8 dynamic[];
; CHECK-NEXT: .global .attribute(.managed) .align 4 .b8 counter[4];
@links = addrspace(1) global <{ ptr, ptr }> <{ ptr @target, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 4) }>, align 8
@table = addrspace(4) global <{ [2 x i8], [62 x i8] }> <{ [2 x i8] c"a\0A", [62 x i8] zeroinitializer }>, align 4
@packed = addrspace(1) global <{ i8, ptr }> <{ i8 1, ptr addrspacecast (ptr addrspace(1) @links to ptr) }>, align 1
@ring = addrspace(1) global ptr addrspacecast (ptr addrspace(1) @ring to ptr), align 8
@.str.1 = internal addrspace(1) constant [2 x i8] c"a\00", align 1
@dynamic = external addrspace(3) global [0 x i8], align 16
@counter = addrspace(1) global [4 x i8] zeroinitializer, align 4 "warpcc.managed"

define void @target() {
  ret void
}
