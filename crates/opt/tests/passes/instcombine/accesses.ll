; RUN: instcombine
declare void @longs(i64, i64)
declare void @ints(i32, i32)
declare void @vector(<2 x i32>)
declare void @pointer(ptr)
declare void @floats(float, float)
declare void @float(float)
declare void @int(i32)
declare void @double(double)

@table = internal addrspace(1) constant [2 x i32] [i32 5, i32 6]
@links = internal addrspace(1) constant { ptr, i32 } { ptr addrspacecast (ptr addrspace(1) @table to ptr), i32 9 }
@elsewhere = external addrspace(1) constant i32

define void @initialisers() {
  %pair = load <2 x i32>, ptr addrspace(1) @table ; CHECK: insertelement <2 x i32> poison, i32 5, i32 0
  ; CHECK-NEXT: i32 6, i32 1
  %both = load i64, ptr addrspace(1) @table
  %past_the_end = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 4)
  %before_the_start = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 -4)
  %unseen = load i32, ptr addrspace(1) @elsewhere
  call void @longs(i64 %both, i64 %past_the_end) ; CHECK: @longs(i64 25769803781, i64 %past_the_end)
  call void @ints(i32 %before_the_start, i32 %unseen) ; CHECK: @ints(i32 %before_the_start, i32 %unseen)
  call void @vector(<2 x i32> %pair)
  ret void
}

define void @addresses_in_initialisers() {
  %link = load ptr, ptr addrspace(1) @links ; CHECK: addrspacecast ptr addrspace(1) @table to ptr
  %half_an_address = load i32, ptr addrspace(1) @links
  %after = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @links, i64 8)
  call void @ints(i32 %after, i32 %half_an_address) ; CHECK: @ints(i32 9, i32 %half_an_address)
  call void @pointer(ptr %link)
  ret void
}

define void @reinterpreted_loads(ptr %p) {
  %bits = load i32, ptr %p ; CHECK: load float, ptr %p
  %number = bitcast i32 %bits to float
  %volatile = load volatile i32, ptr %p ; CHECK: %volatile = load volatile i32, ptr %p
  %a = bitcast i32 %volatile to float
  %needed = load i32, ptr %p ; CHECK: %needed = load i32, ptr %p
  %b = bitcast i32 %needed to float
  %pair = load <2 x i32>, ptr %p ; CHECK: %pair = load <2 x i32>, ptr %p
  %whole = bitcast <2 x i32> %pair to double
  call void @floats(float %number, float %a)
  call void @float(float %b)
  call void @int(i32 %needed)
  call void @double(double %whole)
  ret void
}

define void @reinterpreted_stores(ptr %p, float %x, <2 x i32> %pair, <2 x half> %halves) {
  %bits = bitcast float %x to i32
  store i32 %bits, ptr %p ; CHECK: store float %x, ptr %p
  store volatile i32 %bits, ptr %p ; CHECK: store volatile i32 %bits, ptr %p
  %word = bitcast <2 x half> %halves to i32
  store i32 %word, ptr %p ; CHECK: store <2 x half> %halves, ptr %p
  %whole = bitcast <2 x i32> %pair to i64
  store i64 %whole, ptr %p ; CHECK: store i64 %whole, ptr %p
  ret void
}

define void @stores_of_unset_values(ptr %p, ptr %q) {
  %unset = freeze i32 poison
  store i32 %unset, ptr %p ; CHECK-NOT: ptr %p
  %volatile = freeze i32 poison
  store volatile i32 %volatile, ptr %q ; CHECK: store volatile i32 %volatile, ptr %q
  ret void
}

define void @copies_of_nothing(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false) ; CHECK-NOT: memcpy
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false) ; CHECK: i64 %n
  ret void
}

define void @small_copies_and_fills(ptr addrspace(1) %to, ptr addrspace(1) %from, ptr %maybe_local) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 8 %to, i8 0, i64 8, i1 false) ; CHECK: store i64 0, ptr addrspace(1) %to, align 8
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 8 %to, i8 1, i64 8, i1 false) ; CHECK-NEXT: memset
  call void @llvm.memset.p0.i64(ptr align 8 %maybe_local, i8 0, i64 8, i1 false) ; CHECK-NEXT: memset
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %to, ptr addrspace(1) align 8 %from, i64 6, i1 false) ; CHECK-NEXT: memcpy
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %to, ptr align 8 %maybe_local, i64 8, i1 false) ; CHECK-NEXT: memcpy
  ret void
}

define void @two_lanes_keep_the_wide_load(ptr %p) {
  %v = load <4 x i32>, ptr %p ; CHECK: %v = load <4 x i32>, ptr %p
  %x = extractelement <4 x i32> %v, i32 0
  %y = extractelement <4 x i32> %v, i32 3
  call void @ints(i32 %x, i32 %y)
  ret void
}

define void @markers_that_say_nothing(i1 %c) {
  %variable = alloca i32 ; CHECK: alloca
  call void @llvm.assume(i1 true)
  call void @llvm.lifetime.start.p0(ptr poison)
  call void @llvm.assume(i1 %c) ; CHECK-NEXT: call void @llvm.assume(i1 %c)
  call void @llvm.lifetime.start.p0(ptr %variable) ; CHECK-NEXT: %variable
  call void @pointer(ptr %variable)
  ret void
}
