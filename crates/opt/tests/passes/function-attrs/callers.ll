; RUN: function-attrs,gvn,dse,dce
declare void @ints(i32, i32)

define void @fills_its_own() {
  %own = alloca [8 x i32]
  call void @llvm.memset.p0.i64(ptr %own, i8 0, i64 32, i1 false)
  ret void
}

define void @fills(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 32, i1 false)
  ret void
}

define void @branches(i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  ret void
}

define void @loops(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @unused_calls(ptr %p, i1 %c) {
  call void @fills_its_own() ; CHECK-NOT: @fills_its_own
  call void @fills(ptr %p) ; CHECK: call void @fills(ptr %p)
  call void @branches(i1 %c) ; CHECK-NOT: @branches
  call void @loops(i1 %c) ; CHECK: call void @loops(i1 %c)
  ret void
}

define i32 @first_field(ptr byval(i32) %struct) {
  %v = load i32, ptr %struct
  ret i32 %v
}

define void @struct_is_read_at_each_call(ptr %p) {
  %before = call i32 @first_field(ptr byval(i32) %p)
  store i32 1, ptr %p
  %after = call i32 @first_field(ptr byval(i32) %p)
  call void @ints(i32 %before, i32 %after) ; CHECK: @ints(i32 %before, i32 %after)
  ret void
}

define void @writes_global(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}

define void @waits() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @rules_1_and_4(ptr addrspace(3) %shared, ptr addrspace(1) %global) {
  %first = load i32, ptr addrspace(3) %shared
  call void @writes_global(ptr addrspace(1) %global)
  %second = load i32, ptr addrspace(3) %shared
  call void @waits()
  %third = load i32, ptr addrspace(3) %shared
  call void @ints(i32 %second, i32 %third) ; CHECK: @ints(i32 %first, i32 %third)
  ret void
}

define i32 @square(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @from_lane_0(i32 %x) {
  %r = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
  ret i32 %r
}

define void @rule_2_call_of_a_shuffle(i32 %x, i1 %c) {
  %square = call i32 @square(i32 %x)
  %all = call i32 @from_lane_0(i32 %x)
  br i1 %c, label %some, label %done
some:
  %again = call i32 @square(i32 %x)
  %few = call i32 @from_lane_0(i32 %x)
  call void @ints(i32 %again, i32 %few) ; CHECK: @ints(i32 %square, i32 %few)
  br label %done
done:
  ret void
}
